"""The scheduler starts each attempt, so no other test meets one unless it asks."""

from datetime import timedelta

import pytest
from django.utils import timezone

from callbreak_arena.league import bosses
from callbreak_arena.rules import Rules
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.climb import actions, queries
from callbreak_platform.climb.models import Attempt
from callbreak_platform.jobs.models import Job
from callbreak_platform.jobs.slots import GaveWayError, Slot
from callbreak_platform.ladder.actions import start_ladder
from callbreak_platform.ladder.models import Standing
from callbreak_platform.matches.models import MatchSet
from tests.platform import factories
from tests.platform.factories import Person, claim, queue_ladder_set, work_off, work_on
from tests.uploads import FIRST_LEGAL

pytestmark = pytest.mark.usefixtures("in_process")
RANDOM, GREEDY, SIMPLE = bosses.BOSSES[:3]


@pytest.fixture(autouse=True)
def _short_attempts(monkeypatch):
    monkeypatch.setattr(bosses, "MAX_ROUNDS", 40)


def climb():
    for _ in bosses.BOSSES:
        actions.start_new_climbs()
        work_off()


def beaten(person, bot):
    return person.get(f"bots/{bot.pk}/").json()["beaten"]


def results(bot):
    attempts = Attempt.objects.filter(version__bot=bot).order_by("pk")
    return list(attempts.values_list("boss", "result"))


def has_beaten(bot, boss):
    actions.start_new_climbs()
    attempt = Attempt.objects.get(version=bot.active_version)
    job, attempt.job, attempt.boss, attempt.result = attempt.job, None, boss, "won"
    attempt.save()
    job.delete()


def test_a_version_goes_upward_until_it_fails_and_the_next_starts_there(asha, visitor):
    bot = asha.active_bot("everest", b"# simple")
    sets = MatchSet.objects.count()
    assert beaten(visitor, bot) == []
    assert queries.is_climbing(bot)
    climb()
    assert results(bot) == [(RANDOM, "won"), (GREEDY, "won"), (SIMPLE, "lost")]
    assert beaten(visitor, bot) == visitor.rows("bots/")[0]["beaten"] == [RANDOM, GREEDY]
    assert not queries.is_climbing(bot)
    lanes = Job.objects.filter(kind="climb").order_by("pk").values_list("lane", flat=True)
    assert list(lanes) == ["trial", "climb", "climb"]
    assert (MatchSet.objects.count(), Standing.objects.count()) == (sets, 0)

    page = asha.page(bot.get_absolute_url())
    assert "everest has beaten house:greedy!" in page
    assert "Version 1 was not clearly ahead" in page
    assert "<b>+0.0</b>" in page
    assert "has beaten house:greedy!" not in visitor.page(bot.get_absolute_url())

    asha.upload_version(bot, b"# random")
    work_off()
    climb()
    assert results(bot)[3:] == [(SIMPLE, "lost")]
    assert len(set(Attempt.objects.values_list("seed", flat=True))) == 4
    bot.refresh_from_db()
    queue_ladder_set([bot.active_version, *table_fillers()[:3]])
    work_off()
    assert visitor.page("/leaderboard/").count("Bronze league") == 1


def test_a_teams_second_bot_starts_at_its_next_boss_but_earns_its_own_league(asha):
    has_beaten(first := asha.active_bot("first"), GREEDY)
    asha.post(f"bots/{first.pk}/retire/")
    strong, weak = asha.active_bot("strong", b"# steady"), asha.active_bot("weak", b"# greedy")
    actions.start_new_climbs()
    assert results(strong) == [(SIMPLE, "open")]
    asha.post(f"bots/{strong.pk}/retire/")
    climb()
    assert results(weak) == [(SIMPLE, "lost"), (RANDOM, "won"), (GREEDY, "lost")]
    assert beaten(asha, weak) == [RANDOM]


def test_a_bot_that_imports_a_house_bot_earns_no_league_and_only_its_team_is_told(asha, visitor):
    bot = asha.active_bot("copy", b"from callbreak_arena.house import steady\n" + FIRST_LEGAL)
    climb()
    assert results(bot) == [(RANDOM, "borrowed")]
    assert "copies the code of house:steady" in asha.page(bot.get_absolute_url())
    assert "copies the code" not in visitor.page(bot.get_absolute_url())


def test_a_disguised_import_fails_in_the_sandbox(asha, monkeypatch):
    monkeypatch.setattr(factories, "IN_PROCESS", False)
    monkeypatch.setattr(bosses, "MAX_ROUNDS", 1)
    monkeypatch.setattr(bosses, "LEAST_MAX_SETS", 1)
    hidden = b"__import__('ydaets.esuoh.anera_kaerbllac'[::-1])\n"
    bot = asha.active_bot("sly", hidden + FIRST_LEGAL)
    assert bot.status == "active"
    climb()
    attempt = Attempt.objects.get()
    assert (attempt.result, attempt.faults) == ("lost", 4)
    assert "cannot import the house bots" in asha.page(bot.get_absolute_url())


def test_an_attempt_that_gives_way_goes_on_with_the_same_cards(asha, monkeypatch):
    asha.active_bot("everest")
    actions.start_new_climbs()
    seed = Attempt.objects.get().seed
    work_off()
    whole = Attempt.objects.get().leads
    Attempt.objects.all().delete()
    actions.start_new_climbs()
    Attempt.objects.update(seed=seed)
    steps = iter(range(1000))

    def begin_step(_):
        if next(steps) == 6:
            raise GaveWayError

    monkeypatch.setattr(Slot, "begin_step", begin_step)
    work_on(claim())
    assert Attempt.objects.get().leads == whole[:6]
    Job.objects.update(due_at=None)
    work_off()
    assert Attempt.objects.get().leads == whole


def test_only_the_active_version_climbs_and_a_late_result_is_dropped(asha):
    bot = asha.active_bot("everest")
    actions.start_new_climbs()
    late = claim()
    asha.upload_version(bot)
    asha.upload_version(bot, hold=True)
    work_off()
    actions.start_new_climbs()
    actions.start_new_climbs()
    work_on(late)
    assert list(Attempt.objects.values_list("version__number", "result")) == [(2, "open")]
    assert Job.objects.filter(kind="climb").count() == 1


def test_a_new_ladder_keeps_the_leagues_and_gives_another_attempt_under_its_rules(asha):
    bot = asha.active_bot("everest", b"# greedy")
    climb()
    ladder = start_ladder(Rules(rounds=2))
    actions.start_new_climbs()
    assert results(bot) == [(RANDOM, "won"), (GREEDY, "lost"), (GREEDY, "open")]
    assert Attempt.objects.get(result="open").ladder == ladder
    assert beaten(asha, bot) == [RANDOM]


def test_bots_from_before_the_upgrade_climb_two_at_a_time_and_hold_up_no_newcomer(asha):
    for number in range(3):
        Person(f"old{number}").active_bot(f"old {number}")
    Version.objects.update(created_at=timezone.now() - timedelta(days=9))
    asha.active_bot("new")
    for duty in 2 * (actions.start_new_climbs, actions.start_old_climbs):
        duty()
    playing = Attempt.objects.values_list("version__bot__name", flat=True)
    assert set(playing) == {"new", "old 1", "old 2"}


def test_an_attempt_that_the_site_could_not_play_begins_again(asha):
    bot = asha.active_bot("everest")
    actions.start_new_climbs()
    Job.objects.filter(kind="climb").update(status="failed")
    assert "through no fault of the bot" in asha.page(bot.get_absolute_url())
    Attempt.objects.update(created_at=timezone.now() - timedelta(hours=1))
    actions.start_old_climbs()
    assert Job.objects.get(kind="climb").status == "queued"


def test_wins_go_with_a_bot_to_its_new_team_and_end_when_it_is_voided(asha, bikram, organiser):
    has_beaten(bot := asha.active_bot("everest"), GREEDY)
    team = bikram.user.team
    assert asha.post("teams/join/", {"invitation": team.invitation}).status_code == 200
    assert queries.next_boss(team.pk) == SIMPLE
    actions.start_new_climbs()
    organiser.post(f"bots/{bot.pk}/void/")
    assert (beaten(asha, bot), queries.next_boss(team.pk)) == ([], RANDOM)
    assert not Job.objects.filter(kind="climb").exists()


def test_deleting_a_bot_takes_its_attempt_out_of_the_queue(asha):
    bot = asha.active_bot("everest")
    actions.start_new_climbs()
    assert asha.api.delete(f"/api/v1/bots/{bot.pk}/").status_code == 204
    assert not Job.objects.filter(kind="climb").exists()
    assert not Bot.objects.filter(pk=bot.pk).exists()


def test_an_attempt_that_an_organiser_cancels_does_not_begin_again(asha, organiser):
    bot = asha.active_bot("everest")
    actions.start_new_climbs()
    organiser.post(f"teams/{asha.user.team_id}/cancel-jobs/")
    climb()
    assert results(bot) == [(RANDOM, "cancelled")]


def test_an_operator_can_turn_it_off(asha, settings):
    bot = asha.active_bot("everest")
    actions.start_new_climbs()
    settings.CLIMB = False
    climb()
    assert results(bot) == []
    assert "The climb" not in asha.page(bot.get_absolute_url())
