"""Reviews on a site: of a match, of a bot, and of a person at a table."""

import pytest

from callbreak_arena.review import judging
from callbreak_arena.review.report import seat_review
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.budget.costs import Cost
from callbreak_platform.jobs.models import Job, TeamShare
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import replay_of
from callbreak_platform.reviews import actions
from callbreak_platform.reviews.models import Hint, Review
from callbreak_platform.tables.models import Table
from callbreak_platform.work import running
from tests.platform.factories import age_uses, claim, queue_ladder_set, set_limit, work_off
from tests.platform.tables.seats import play_on, sit


@pytest.fixture(autouse=True)
def _few_guesses(monkeypatch, in_process):
    monkeypatch.setattr(judging, "GUESSES", 200)


def review_all():
    while job := claim():
        running.work_on(job)


def played(bot):
    """The bot's seat in the first match of a new set."""
    bot.refresh_from_db()
    match_set = queue_ladder_set([bot.active_version, *table_fillers()[:3]])
    work_off()
    return bot.seats.get(match__set=match_set, match__number=0)


@pytest.fixture
def seat(asha):
    return played(asha.active_bot("everest", b"# random"))


def statuses(response):
    return [each["status"] for each in response.json()["seats"]]


def test_a_review_is_one_job_however_often_it_is_asked_for_and_is_then_stored(asha, seat):
    path = f"matches/{seat.match_id}/review/"
    assert [statuses(asha.post(path)) for _ in range(2)] == [["queued"]] * 2
    assert "Reviewing…" in asha.page(f"/matches/{seat.match_id}/")
    review_all()
    expected = seat_review(seat.number, judging.review_seat(replay_of(seat.match), seat.number))
    assert asha.post(path).json() == {"seats": [{"status": "finished", **expected}]}
    assert Job.objects.filter(lane="review").count() == 1
    assert TeamShare.objects.get(lane="review", team=asha.user.team_id).used > 0


def test_only_the_team_and_staff_see_a_review(asha, bikram, seat):
    asha.post(f"matches/{seat.match_id}/review/")
    review_all()
    for page, sign in [("", "data-review-url"), ("page.html", '"counted_loss"')]:
        assert sign in asha.page(f"/matches/{seat.match_id}/{page}")
        assert sign not in bikram.page(f"/matches/{seat.match_id}/{page}")
    assert "Where it loses" not in bikram.page(seat.bot.get_absolute_url())


@pytest.mark.parametrize("visibility", MatchSet.HELD_BACK)
def test_nothing_is_reviewed_or_shown_of_a_match_that_is_not_out(asha, organiser, seat, visibility):
    path, report = f"matches/{seat.match_id}/review/", f"bots/{seat.bot_id}/review/"
    asha.post(path)
    review_all()
    MatchSet.objects.filter(pk=seat.match.set_id).update(visibility=visibility)
    assert (asha.get(path).status_code, asha.post(path).status_code) == (404, 404)
    assert (statuses(organiser.get(path)), organiser.post(path).status_code) == ([], 400)
    for person in (asha, organiser):
        person.post(report)
        review_all()
        assert person.get(report).json()["versions"][0]["matches"] == 1  # Its trial.
    assert Review.objects.count() == 2


def test_a_bots_report_shows_what_changed_since_the_last_version_on_the_ladder(asha, seat):
    asha.upload_version(seat.bot, b"# simple", hold=True)
    work_off()
    asha.upload_version(seat.bot, b"# steady")
    work_off()
    played(seat.bot)
    waiting = asha.post(f"bots/{seat.bot_id}/review/").json()["versions"]
    assert [(each["version"], each["waiting"]) for each in waiting] == [(3, 5), (1, 5)]
    review_all()
    new, old = asha.get(f"bots/{seat.bot_id}/review/").json()["versions"]
    assert new["loss"]["call"] < old["loss"]["call"] - 1
    assert old["worst"][0]["link"].startswith(f"/matches/{old['worst'][0]['match']}/#round=1")
    page = asha.page(seat.bot.get_absolute_url())
    assert f"\N{MINUS SIGN}{old['loss']['call'] - new['loss']['call']:.1f}" in page


def test_a_person_has_a_daily_limit_and_a_stored_review_does_not_count(asha, seat, monkeypatch):
    set_limit(monkeypatch, Cost.REVIEW, "person", 1)
    paths = [f"matches/{seat.match_id + more}/review/" for more in (0, 1, 0)]
    assert [asha.post(path).status_code for path in paths] == [200, 429, 200]
    age_uses(hours=25)
    assert asha.post(paths[1]).status_code == 200


def test_a_failed_review_is_tried_again_when_it_is_asked_for_again(asha, seat):
    path = f"matches/{seat.match_id}/review/"
    asha.post(path)
    Job.objects.filter(lane="review").update(status="failed")
    assert "The review failed" in asha.page(f"/matches/{seat.match_id}/")
    assert statuses(asha.post(path)) == ["queued"]


def test_suspending_a_team_drops_its_waiting_reviews_and_refuses_more(asha, organiser, seat):
    path = f"matches/{seat.match_id}/review/"
    asha.post(path)
    organiser.post(f"teams/{asha.user.team_id}/suspend/", {})
    assert (claim(), Review.objects.count(), asha.post(path).status_code) == (None, 0, 400)


@pytest.mark.parametrize("work", [review_all, lambda: None])
def test_a_deleted_bot_takes_its_reviews_with_it(asha, work):
    bot = asha.active_bot("everest", b"# simple")
    asha.post(f"bots/{bot.pk}/review/")
    work()
    assert asha.api.delete(f"/api/v1/bots/{bot.pk}/").status_code == 204
    review_all()
    assert (Review.objects.count(), Job.objects.get(lane="review").status) == (0, "finished")


def test_a_guest_gets_a_review_only_after_the_match_and_it_goes_with_the_table(visitor):
    seat = sit(visitor)
    assert (seat.post("review").status_code, seat.get("review/").status_code) == (400, 404)
    play_on(seat)
    page = seat.post("review").json()["url"].partition("#")[0]
    review_all()
    (review,) = seat.get("review/").json()["seats"]
    assert (review["seat"], review["decisions"][0]["chose"]) == (seat.seat, 3)
    assert "data-review-url" in visitor.page(page)
    Table.objects.all().delete()
    assert not Review.objects.exists()


def test_moves_that_the_stand_in_made_for_a_person_are_not_reviewed(visitor):
    seat = sit(visitor)
    play_on(seat)
    steps = seat.live().table.steps
    Table.objects.update(steps=[*steps[:-52], *({**s, "stand_in": True} for s in steps[-52:])])
    seat.post("review")
    review_all()
    assert {each.trick for each in Review.objects.get().verdicts} == {None}


def test_hints_are_counted_and_asking_again_is_free(visitor, monkeypatch):
    set_limit(monkeypatch, Cost.HINTS_OF_A_MATCH, "table", 1)
    seat = sit(visitor)
    state, hint = seat.state(), seat.post("hint").json()
    assert (state["hints"], hint["turn"], hint["left"]) == (True, state["turn"], 0)
    assert set(hint["values"]) == set(map(str, state["request"]["legal"]))
    assert seat.post("hint").json() == hint
    seat.move()
    assert seat.post("hint").status_code == 429
    play_on(seat)
    actions.tidy_reviews()
    assert not Hint.objects.exists()


def test_a_match_with_a_hint_is_not_in_a_persons_record(asha):
    helped, unaided = sit(asha), sit(asha)
    helped.post("hint")
    play_on(helped, unaided)
    actions.tidy_reviews()
    assert [row["matches"] for row in asha.rows("tables/record/")] == [1, 1, 1]
    assert "not in your record" in helped.state()["ending"]["note"]


def test_there_is_no_hint_against_another_person(visitor):
    seat = sit(visitor, ["me", "open", "house:steady", "house:steady"])
    friend = seat.invite("Mina")
    assert [each.post("hint").status_code for each in (seat, friend)] == [400, 400]
    assert not seat.state()["hints"]
