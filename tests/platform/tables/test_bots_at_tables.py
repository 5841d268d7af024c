"""Uploaded bots at a table, in the real sandbox."""

import pytest

from callbreak_arena.protocol.replay import decode_replay
from callbreak_arena.replays.verify import verify
from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.bots.models import Version
from callbreak_platform.jobs.models import Job
from callbreak_platform.jobs.models import Worker as WorkerRow
from callbreak_platform.tables.models import Table, TableLog
from callbreak_platform.tables.queries import unclaimed
from callbreak_platform.work import table_bots
from callbreak_platform.work.table_host import TableHost
from tests.platform.factories import Person, age_uses, work_off
from tests.platform.tables.seats import Worker, ask, play_on, run_clocks, sit
from tests.uploads import CRASHING, FIRST_LEGAL

# Its trial is played in this process, so its first run is at the table.
pytestmark = pytest.mark.usefixtures("in_process")

TALKING = b"import sys\nprint('my secret', file=sys.stderr)\n" + FIRST_LEGAL


def against(bot):
    return ["me", bot if isinstance(bot, dict) else bot.pk, "house:steady", "house:steady"]


def stand_in_moves(seat):
    return sum(step.stand_in for step in seat.live().steps)


def test_a_bot_plays_on_a_worker_with_no_job_and_its_log_is_its_teams_after_the_end(
    asha, bikram, organiser
):
    seat = sit(bikram, against(asha.active_bot("everest", TALKING)))
    with Worker(seat) as worker:
        play_on(seat, worker, rounds_of_turns=5)
        assert not Job.objects.filter(status__in=Job.UNFINISHED).exists()
        assert asha.rows("tables/logs/") == []
        play_on(seat, worker)
    replay = decode_replay(seat.get("replay/").content)
    verify(replay)
    assert (replay.faults, replay.rounds[0].calls[1], stand_in_moves(seat)) == ([], 2, 0)
    assert b"my secret" not in b"".join(seat.heard)
    (log,) = asha.rows("tables/logs/")
    assert "my secret" in asha.get(f"tables/logs/{log['id']}/").text
    for other in (bikram, organiser):
        assert other.get(f"tables/logs/{log['id']}/").status_code == 404
    assert asha.post("me/delete/", {"password": ""}).status_code == 204
    assert not TableLog.objects.exists()


@pytest.mark.slow
def test_another_worker_picks_up_the_match_and_the_first_can_no_longer_move(asha):
    seat = sit(asha, against(asha.active_bot("everest")))
    with Worker(seat) as first, Worker(seat, "other") as second:
        play_on(seat, first, rounds_of_turns=5)
        play_on(seat)
        assert not second.move()
        seat.age(seconds=21)
        assert unclaimed().take("other")
        assert not first.move()
        play_on(seat, second)
    assert seat.state()["status"] == "finished"
    assert (seat.live().game.faults, stand_in_moves(seat)) == ((), 0)


@pytest.mark.slow
def test_a_bot_that_crashes_has_its_fault_and_the_match_goes_on(asha):
    seat = sit(asha, against(asha.active_bot("everest", CRASHING)))
    with Worker(seat) as worker:
        play_on(seat, worker)
    replay = decode_replay(seat.get("replay/").content)
    verify(replay)
    assert [(fault.seat, fault.kind) for fault in replay.faults] == [(1, "crash")]
    assert "ZeroDivisionError" in TableLog.objects.get().text
    # It has no credit for the stand-in's score: its one round counts as -8 at best.
    counted = seat.state()["view"]["result"]["counted"]
    assert counted[1] == pytest.approx(min(-8, *(replay.totals[n] - 5 for n in (0, 2, 3))))
    (row,) = [row for row in asha.rows("tables/record/") if row["name"] == "everest"]
    assert row["margin"] == pytest.approx(counted[0] - counted[1])


@pytest.mark.slow
def test_a_hosts_failure_blames_no_bot_and_tells_no_player_its_cause(asha, bikram, monkeypatch):
    def fail(version):
        raise OSError("a line of the source")

    monkeypatch.setattr(table_bots, "program_of", fail)
    seat = sit(bikram, against(asha.active_bot("everest")))
    with Worker(seat) as worker:
        play_on(seat, worker)
    assert decode_replay(seat.get("replay/").content).faults == []
    assert b"of the source" not in b"".join(seat.heard)


@pytest.mark.slow
def test_a_bot_that_no_worker_takes_gives_way_with_no_fault(asha):
    seat = sit(asha, against(asha.active_bot("everest")))
    play_on(seat)
    seat.age(seconds=30)
    run_clocks()
    assert not seat.next_move()
    seat.age(seconds=31)
    run_clocks()
    play_on(seat)
    assert decode_replay(seat.get("replay/").content).faults == []


def test_a_worker_takes_no_table_that_it_cannot_run_or_has_no_room_for(asha):
    play_on(sit(asha, against(asha.active_bot("everest"))))
    TableHost("without", ["go"]).look()
    SiteSettings.objects.update(table_bots_per_worker=0)
    TableHost("full", WorkerRow.objects.get().abilities).look()
    assert Table.objects.get().worker == ""


@pytest.mark.parametrize("bot", ["house:search", "house:master"])
def test_a_bot_that_searches_moves_on_a_worker_and_never_in_the_web_server(visitor, bot):
    seat = sit(visitor, ["me", bot, "house:steady", "house:steady"])
    play_on(seat)
    assert seat.state()["view"]["to_move"] == 1
    with Worker(seat) as worker:
        assert worker.move()
    assert seat.next_move() or seat.state()["view"]["to_move"] == 1
    assert stand_in_moves(seat) == 0


@pytest.mark.slow
def test_who_may_face_which_version(asha, bikram, visitor):
    bot = asha.active_bot("everest")
    asha.upload_version(bot, hold=True)
    held = against({"bot": bot.pk, "version": 2})
    assert ask(asha, held).status_code == 400  # It has not passed yet.
    work_off()
    assert ask(visitor, against(bot)).status_code == 401
    assert ask(bikram, held).status_code == 400
    assert sit(asha, held).live().sitters[1].version == Version.objects.get(bot=bot, number=2)
    assert sit(bikram, against(bot)).live().sitters[1].version.number == 1
    assert "Version 2, held" in asha.page(f"/play/bots/{bot.pk}/")
    assert "Version 2" not in bikram.page(f"/play/bots/{bot.pk}/")


@pytest.mark.slow
def test_matches_against_other_teams_have_a_daily_cap(asha, bikram):
    SiteSettings.objects.update(table_matches_per_day=1)
    theirs, own = asha.active_bot("everest"), bikram.active_bot("lhotse")
    first = sit(bikram, against(theirs))
    first.post("leave")
    assert [ask(bikram, against(bot)).status_code for bot in (theirs, own)] == [429, 201]
    age_uses(hours=25)
    assert ask(bikram, against(theirs)).status_code == 201


def test_uploaded_bots_have_a_limit_for_each_person_and_each_worker(asha, bikram):
    SiteSettings.objects.update(table_bots_per_worker=5)
    bot = asha.active_bot("everest")
    three = ["me", bot.pk, bot.pk, bot.pk]
    assert [ask(each, three).status_code for each in (asha, asha, bikram)] == [201, 429, 503]
    WorkerRow.objects.update(languages={"go": "Go"})
    assert "No worker can run" in ask(bikram, against(bot)).json()["detail"]


@pytest.mark.parametrize("act", ["delete", "void", "suspend", "close the account"])
@pytest.mark.slow
def test_a_bot_that_is_taken_away_gives_way_and_the_match_stays_whole(asha, bikram, act):
    bot, organiser = asha.active_bot("everest"), Person("organiser", staff=True)
    seat = sit(bikram, against(bot))
    play_on(seat)
    answer = {
        "delete": lambda: asha.api.delete(f"/api/v1/bots/{bot.pk}/"),
        "void": lambda: organiser.post(f"bots/{bot.pk}/void/"),
        "suspend": lambda: organiser.post(f"teams/{bot.team_id}/suspend/"),
        "close the account": lambda: asha.post("me/delete/", {"password": ""}),
    }[act]()
    assert answer.status_code < 300, answer.text
    play_on(seat)
    replay = decode_replay(seat.get("replay/").content)
    verify(replay)
    assert replay.faults == []
    assert ask(bikram, against(bot)).status_code == 400


def test_one_persons_tables_leave_room_at_the_champion_for_anothers(asha, bikram, monkeypatch):
    monkeypatch.setattr(table_bots.HostedTable, "run", lambda self: None)
    seats = [sit(each, ["me", *["house:search"] * 3]) for each in [asha] * 4 + [bikram]]
    play_on(*seats)
    TableHost("here", []).look()
    assert [seat.live().table.worker for seat in seats].count("here") == 3
    assert seats[-1].live().table.worker == "here"
