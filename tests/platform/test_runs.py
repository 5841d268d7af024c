"""The editor's runs and comparisons, with real bots in the sandbox."""

import json
from datetime import timedelta

import msgspec
import pytest
from click.testing import CliRunner
from django.db.models import F

from callbreak_arena.authoring.compare.evidence import Evidence
from callbreak_arena.authoring.compare.sequential import SequentialTest
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.verify import verify
from callbreak_cli.commands import compare
from callbreak_platform.bots.models import Version
from callbreak_platform.budget.costs import Cost
from callbreak_platform.jobs import queue
from callbreak_platform.jobs.models import Job, Worker
from callbreak_platform.jobs.slots import GaveWayError, Slot
from callbreak_platform.ladder.challenges import challenges_left
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.runs import actions
from callbreak_platform.runs.models import Comparison, Run
from callbreak_platform.seasons.models import Season
from callbreak_platform.work import experiments
from callbreak_platform.workflows.account_deletion import remove_person
from callbreak_platform.workflows.sanctions import set_suspended
from tests.platform.factories import (
    ABILITIES,
    claim,
    queue_ladder_set,
    set_limit,
    work_off,
    work_on,
)
from tests.uploads import CRASHING, FIRST_LEGAL, TUNED, zipped

FIRST = FIRST_LEGAL.decode()
LAST = FIRST.replace('["legal"][0]', '["legal"][-1]')
STEADY = """\
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.strategy import speak

speak(HOUSE_BOTS["steady"])
"""


def ask(person, source=FIRST, path="runs/", **fields):
    return person.post(path, {"files": {"bot.py": source}, **fields})


def played(person, source=FIRST, path="runs/", **fields):
    answer = ask(person, source, path, **fields)
    assert answer.status_code == 201, answer.json()
    work_off()
    return person.get(f"{path}{answer.json()['id']}/").json()


def compared(person, source, bot="house:random", **fields):
    return played(person, source, "comparisons/", bot=bot, **fields)


def refusal(answer, status=400):
    assert answer.status_code == status, answer.json()
    return answer.json()["detail"]


def claim_run():
    return queue.claim_next("here", ABILITIES, [Job.Lane.RUN])


def cards_of(replay):
    return [card for trick in replay["rounds"][0]["tricks"] for card in trick["cards"]]


def test_a_run_is_one_match_for_its_team_alone_and_makes_nothing_else(asha, bikram, visitor):
    versions = Version.objects.count()
    run = played(asha, seed="7", opponents=["house:random"])
    assert (run["status"], run["problem"], run["seed"]) == ("finished", None, "7")
    assert run["opponents"] == ["house:random", "house:steady", "house:simple"]
    verify(msgspec.convert(run["replay"], Replay))
    assert len(run["replay"]["rounds"]) == 1
    assert "a private thought" in run["log"]
    assert asha.api.get(run["story"]).json()["names"][0] == "draft"
    start, call, *_ = asha.api.get(run["private_story"]).json()["seats"][0]["parts"]
    assert start["log"] == "a private thought\n"
    assert json.loads(call["request"])["hand"] == run["replay"]["rounds"][0]["hands"][0]
    assert (Version.objects.count(), MatchSet.objects.count()) == (versions, 0)
    assert not Run.objects.get().files
    for path in (f"/api/v1/runs/{run['id']}/", run["story"], run["private_story"]):
        assert [each.api.get(path).status_code for each in (bikram, visitor)] == [404, 401]
    assert "no longer kept" in refusal(ask(bikram, again=run["id"]))


def test_a_fault_says_where_it_is_and_what_to_do(asha):
    crash = played(asha, CRASHING.decode())["problem"]
    assert (crash["file"], crash["line"]) == ("bot.py", 9)
    assert "ZeroDivisionError" in crash["message"]
    illegal = played(asha, FIRST.replace('request["legal"][0]', '"AS"'))["problem"]
    assert illegal["line"] is None
    assert '"legal"' in illegal["message"]
    assert "AS" in illegal["message"]


def test_files_that_cannot_play_fail_or_are_refused(asha):
    files = {"bot.py": "import nowhere\n", "requirements.txt": "nowhere"}
    run = played(asha, files=files)
    assert (run["status"], run["replay"], run["story"]) == ("failed", None, None)
    assert "not installed" in run["problem"]["message"]
    assert "cannot run c bots" in refusal(ask(asha, files={"bot.c": "int main() {}"}))
    assert "file's name" in refusal(ask(asha, files={"../bot.py": FIRST}))
    assert "1 MB" in refusal(ask(asha, "#" * 10**6 + "\n"))
    assert "no bot nobody" in refusal(ask(asha, opponents=["nobody"]))
    assert ask(asha, files={"notes.txt": "hello"}).status_code == 400


def test_run_again_keeps_the_cards_and_finds_the_first_other_decision(asha):
    first = played(asha)
    same = played(asha, again=first["id"])
    assert (same["seed"], same["compared"], same["differs"]) == (first["seed"], True, None)
    other = played(asha, LAST, again=same["id"])
    before, now = cards_of(first["replay"]), cards_of(other["replay"])
    at = next(n for n in range(52) if before[n] != now[n])
    assert other["differs"] == {
        "turn": 4 + at,
        "round": 1,
        "trick": at // 4 + 1,
        "seat": 0,
        "before": before[at],
        "now": now[at],
    }
    assert "only files" in refusal(ask(asha, again=first["id"], seed="1"))


def test_the_stand_ins_moves_are_never_a_difference(asha):
    crashed = played(asha, CRASHING.decode())
    mended = played(asha, LAST, again=crashed["id"])
    assert (mended["compared"], mended["differs"]) == (False, None)
    crashed = played(asha, "raise SystemExit", again=mended["id"])
    assert crashed["differs"] is None
    same = played(asha, LAST, again=crashed["id"])
    assert (same["compared"], same["differs"]) == (True, None)


def test_a_run_takes_over_a_seat_of_a_public_match_at_a_trick(asha, organiser):
    match_set = queue_ladder_set()
    match = match_set.matches.first().pk
    assert "no public match" in refusal(ask(asha, match=match, seat=2))
    work_off()
    stored = asha.get(f"matches/{match}/replay/").json()
    run = played(asha, match=match, seat=2, trick=3)
    assert run["replay"]["seats"][2]["name"] == "draft"
    for key in ("hands", "calls"):
        assert run["replay"]["rounds"][0][key] == stored["rounds"][0][key]
    assert cards_of(run["replay"])[:8] == cards_of(stored)[:8]
    assert run["start"]["turn"] == 12
    assert run["differs"]["seat"] == 2
    assert run["differs"]["trick"] >= 3
    assert played(asha, again=run["id"])["differs"] is None
    assert "Choose a seat" in refusal(ask(asha, match=match))
    assert "no such round" in refusal(ask(asha, match=match, seat=2, round=2))
    for visibility in ("sealed", "hidden", "team"):
        MatchSet.objects.update(visibility=visibility)
        assert "no public match" in refusal(ask(organiser, match=match, seat=2))


def test_another_teams_bot_costs_a_challenge_and_keeps_its_secrets(asha, bikram, monkeypatch):
    project = zipped({"bot.py": TUNED, "bot.toml": "[parameters]\nsecret_knob = 4\n"})
    rival = bikram.upload("rival", project, "bot.zip").json()["id"]
    work_off()
    left = challenges_left(asha.user)
    assert "seed only" in refusal(ask(asha, opponents=[rival], seed="1"))
    assert "seed only" in refusal(ask(asha, path="comparisons/", bot=rival, seed="1"))
    assert "active version" in refusal(ask(asha, path="comparisons/", bot=rival, version=2))
    run = played(asha, opponents=["rival"])
    assert run["replay"]["seats"][1]["name"] == "rival"
    told = [run, *(asha.api.get(run[key]).json() for key in ("story", "private_story"))]
    assert "secret_knob" not in json.dumps(told)
    assert ask(asha, again=run["id"]).status_code == 201
    assert ask(asha, path="comparisons/", bot="house:random", opponents=[rival]).status_code == 201
    assert challenges_left(asha.user) == left - 3
    assert ask(bikram, opponents=[rival], seed="1").status_code == 201
    assert challenges_left(bikram.user) == left


def test_a_season_gives_its_rules_and_withholds_the_house_bots(asha):
    season = Season(name="Autumn", withhold_house_bots=True)
    season.stored_rules |= {"rounds": 2}
    season.save()
    assert played(asha, STEADY)["problem"] is None
    run = played(asha, STEADY, season=season.pk)
    assert len(run["replay"]["rounds"]) == 2
    for each in (run, played(asha, STEADY, again=run["id"])):
        assert each["problem"]["line"] == 1
        assert "withholds the house bots" in each["problem"]["message"]


def test_runs_have_slots_of_their_own_where_the_lightest_team_goes_first(asha, bikram):
    played(asha)
    ask(asha), ask(bikram)
    assert claim() is None
    assert claim_run().asked_by == bikram.user.team_id


def test_a_slow_run_gives_way_to_another_teams(asha, bikram):
    ask(asha)
    slot = Slot(claim_run())
    slot._since = slot._step_began = slot._since - actions.RUN_PATIENCE_SECONDS - 1
    slot.beat()
    slot.stop_if_told()
    ask(bikram)
    slot.beat()
    with pytest.raises(GaveWayError):
        slot.stop_if_told()


def test_a_new_run_replaces_one_in_play_whose_time_still_counts(asha, monkeypatch):
    first, job = ask(asha).json()["id"], claim_run()
    play = experiments.play_match

    def replaced_meanwhile(*arguments, **options):
        assert ask(asha).status_code == 201
        return play(*arguments, **options)

    monkeypatch.setattr(experiments, "play_match", replaced_meanwhile)
    work_on(job)
    assert asha.get(f"runs/{first}/").json()["status"] == "failed"
    assert Job.objects.count() == 1
    set_limit(monkeypatch, Cost.RUN_SECONDS, "team person", 1)
    assert "seconds in an hour" in refusal(ask(asha), 429)
    assert Job.objects.count() == 1


def test_a_build_that_never_ends_is_given_up_with_its_run(asha, monkeypatch):
    Worker.objects.update(languages={"c": "C"})
    ask(asha, files={"bot.c": '#include "/dev/stdout"\nint main(void) {}'})
    slot = Slot(queue.claim_next("here", [*ABILITIES, "c"], [Job.Lane.RUN]))
    monkeypatch.setattr(queue, "finishing", None)  # Only a build that has ended gets that far.
    slot._is_lost = True
    with pytest.raises(queue.ClaimLostError):
        experiments.play_run(slot, None)


def test_runs_are_few_expire_and_go_with_their_account(asha, bikram, monkeypatch):
    monkeypatch.setattr(actions, "MOST_KEPT", 2)
    ids = [ask(asha).json()["id"] for _ in range(3)]
    assert sorted(Run.objects.values_list("pk", flat=True)) == ids[1:]
    Run.objects.filter(pk=ids[1]).update(created_at=F("created_at") - timedelta(days=1, hours=1))
    actions.forget_old_experiments()
    assert Run.objects.get().pk == ids[2]
    ask(asha, path="comparisons/", bot="house:random")
    remove_person(asha.user)
    work_off()
    assert Run.objects.count() + Comparison.objects.count() == 0
    assert not Job.objects.filter(status__in=Job.UNFINISHED).exists()

    run = ask(bikram).json()["id"]
    set_suspended(bikram.user.team, suspended=True)
    assert bikram.get(f"runs/{run}/").json()["status"] == "failed"
    assert "suspended" in ask(bikram).json()["detail"]


def test_a_comparison_gives_what_the_command_gives_though_its_worker_dies(
    asha, tmp_path, monkeypatch
):
    monkeypatch.setattr(experiments, "MAX_GAMES", 5)
    made = ask(asha, path="comparisons/", bot="house:greedy", seed="3").json()
    path = f"comparisons/{made['id']}/"
    assert (made["status"], made["interval"], made["queue_place"]) == ("queued", None, 1)

    def die_at_the_third(slot):
        slot._steps += 1
        if slot._steps == 3:
            raise SystemExit

    with monkeypatch.context() as patch:
        patch.setattr(Slot, "begin_step", die_at_the_third)
        with pytest.raises(SystemExit):
            work_on(claim())
    so_far = asha.get(path).json()
    assert (so_far["status"], so_far["games"], so_far["verdict"]) == ("running", 2, None)
    queue.hand_back("here")
    work_off()
    found = asha.get(path).json()
    assert (found["status"], found["ended_by"]) == ("finished", "budget")

    (tmp_path / "bot.py").write_text(FIRST)
    (tmp_path / "rules.toml").write_text(f"rounds = {Ladder.current().rules.rounds}")
    options = ["--seed=3", "--games=5", "--jobs=1", "--json", f"--rules={tmp_path}/rules.toml"]
    said = CliRunner().invoke(compare.command, [f"{tmp_path}/bot.py", "house:greedy", *options])
    local = json.loads(said.stdout)
    assert local == {key: found[key] for key in local}


@pytest.mark.parametrize(
    ("source", "total", "verdict", "ended_by"),
    [
        (FIRST, 5000, "better", "verdict"),
        (FIRST, -5000, "worse", "verdict"),
        (CRASHING.decode(), 5000, "undecided", "fault"),
    ],
    ids=["better", "worse", "faulty"],
)
def test_a_draft_that_alone_faults_is_never_better(
    asha, monkeypatch, source, total, verdict, ended_by
):
    """Earlier games, which are not played here, tip the test after the first real one."""
    add = SequentialTest.add

    def add_many(test, difference):
        for each in [difference, *[total // 100] * 100]:
            add(test, each)

    monkeypatch.setattr(SequentialTest, "add", add_many)
    found = compared(asha, source)
    assert (found["verdict"], found["ended_by"]) == (verdict, ended_by)
    assert (found["problem"] or {}).get("line") == (9 if ended_by == "fault" else None)


def test_a_comparison_stops_when_told_and_at_its_seconds(asha, bikram, monkeypatch):
    path = f"comparisons/{ask(asha, path='comparisons/', bot='house:random').json()['id']}/"
    assert [bikram.get(path).status_code, bikram.post(f"{path}stop/").status_code] == [404, 404]
    add = Evidence.add

    def stop_in_the_second(evidence, pair):
        add(evidence, pair)
        if evidence.test.games == 2:
            asha.post(f"{path}stop/")

    with monkeypatch.context() as patch:
        patch.setattr(Evidence, "add", stop_in_the_second)
        work_off()
    found = asha.post(f"{path}stop/").json()
    assert (found["verdict"], found["ended_by"], found["games"]) == ("undecided", "stopped", 1)

    ask(asha, path="comparisons/", bot="house:random")
    Comparison.objects.update(seconds=actions.MAX_SECONDS)
    work_off()
    assert Comparison.objects.last().ended_by == "budget"
