import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from django.utils.html import strip_tags

from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Season
from callbreak_platform.work.scheduler import move_seasons_on
from callbreak_platform.workflows import trials
from tests.platform.factories import work_off
from tests.platform.forms import Form
from tests.uploads import FIRST_LEGAL

CALLS_ONE = FIRST_LEGAL.replace(b'{"call": 2}', b'{"call": 1}')

PAST = "2001-01-01T00:00:00Z"
FORM = {
    "season-name": "Autumn",
    "season-format": "swiss",
    "season-scoring": "place",
    "season-sets_per_table": 2,
    "season-entries_per_team": 1,
    "season-keep_days": 365,
    "season-private_rounds": 0,
    "preset": "quick",
    "startup_ms": 1000,
    "round_ms": 1000,
    "memory_mib": 100,
}


def versions(league):
    return [row["version"] for row in league.rows("entries")]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"deadline": PAST}, "The deadline is in the past"),
        ({"starts_at": PAST}, "The start is in the past"),
        ({"opens_at": "2999-02-01T00:00Z", "deadline": "2999-01-01T00:00Z"}, "must come after"),
        ({"rules": {"min_call": 9}}, "min_call (9) is above max_call (8)"),
        ({"rules": "bridge"}, "is no preset"),
        ({"rules": {"trumps": "hearts"}}, "'trumps' is not a key"),
        ({"limits": {"round_ms": 0}}, "round_ms is 0"),
        ({"format": "ladder"}, "not a valid choice"),
        ({"sets_per_table": 0}, "sets_per_table"),
        ({"name": " "}, "name"),
        ({"name": "\u3164"}, "invisible"),
        ({"deadline": "9999-12-31T23:59:59Z"}, "in the years 2000 to 2999"),
        ({"opens_at": "0001-01-01T00:00:00Z"}, "in the years 2000 to 2999"),
        ({"dedline": "2999-01-01T00:00Z"}, "'dedline' is not a field here"),
    ],
)
def test_a_bad_season_is_refused_and_nothing_is_stored(organiser, fields, cause):
    refused = organiser.post("seasons/", {"name": "Autumn", **fields})
    assert refused.status_code == 400
    assert cause in refused.text
    assert not Season.objects.exists()


def test_a_deadline_is_typed_and_shown_in_each_persons_own_zone(organiser, visitor):
    organiser.browser.cookies["zone"] = "Asia/Katmandu"
    made = organiser.browser.post("/seasons/new/", {**FORM, "season-deadline": "2999-01-01T17:45"})
    assert Season.objects.get().deadline == datetime(2999, 1, 1, 12, tzinfo=UTC)
    assert "1 Jan 2999, 17:45 UTC+5:45" in organiser.page(made.url)
    organiser.browser.post(f"{made.url}change/", {**FORM, "season-deadline": "2999-01-02T17:45"})
    Season.objects.get().log.create(kind="paused", note="<b> 2999-13-01 00:00 UTC")
    log = organiser.page(f"{made.url}log/")
    assert "from 1 Jan 2999, 17:45 UTC+5:45 to 2 Jan 2999, 17:45" in strip_tags(log)
    assert "&lt;b&gt; 2999-13-01 00:00 UTC" in log
    visitor.browser.cookies["zone"] = "America/New_York"
    assert "2 Jan 2999, 07:00 UTC-5<" in visitor.page(made.url)
    visitor.browser.cookies["zone"] = "../../etc/passwd"
    assert "2 Jan 2999, 12:00 UTC<" in visitor.page(made.url)


def test_the_form_unfolds_only_what_is_wrong_or_unusual(league, organiser):
    def unfolded(page):
        return re.findall(r'fold" open>\s*<summary>(\w+)', page)

    assert unfolded(organiser.page("/seasons/new/")) == []
    wrong = Form(organiser, "/seasons/new/", **{"season-groups": 99, "memory_mib": 1})
    assert unfolded(wrong.send().text) == ["Stages", "Rules"]
    league.open(withhold_house_bots=True, rules="pagat", description="Hello")
    copy = organiser.page("/seasons/new/", copy=league.id)
    assert unfolded(copy) == ["Description", "Entries", "Rules"]


def test_the_form_says_how_long_a_season_is_before_it_is_opened(organiser):
    page = organiser.browser.post("/seasons/new/", {**FORM, "forecast": "", "expected": 120}).text
    assert f"7 rounds and {7 * 30 * 2 * 4} matches" in page
    assert not Season.objects.exists()


@pytest.mark.parametrize("name", ["round_robin", "swiss", "knockout"])
@pytest.mark.slow
def test_the_forecast_is_the_number_of_matches_played(league, name):
    league.open(9, format=name)
    expected = league.organiser.get(f"{league.path}forecast/").json()["matches"]
    league.do("start").play()
    assert 4 * MatchSet.objects.filter(fixture__number=1).count() == expected


def test_a_copy_has_the_settings_but_a_seed_of_its_own(league, organiser):
    first = league.open(format="knockout", scoring="prize", deadline="2999-01-01T00:00Z").season
    copy = organiser.post("seasons/", {"name": "Winter", "copy_of": first.pk}).json()
    assert (copy["format"], copy["scoring"], copy["rules"]["rounds"]) == ("knockout", "prize", 1)
    assert (copy["deadline"], copy["seed_hash"] == first.seed_hash) == (None, False)
    assert 'value="knockout" selected' in organiser.page("/seasons/new/", copy=first.pk)


def test_bad_entries_are_refused_and_change_nothing(league, asha):
    league.open(1)
    author, entries = league.authors[0], f"{league.path}entries/"
    second = author.active_bot("second")
    assert "entered already" in author.post(entries, {"bot": league.bots[0].pk}).text
    assert "Withdraw one first" in author.post(entries, {"bot": second.pk}).text
    assert asha.post(entries, {"bot": second.pk}).status_code == 403
    assert "at least two entries" in league.organiser.post(f"{league.path}start/").text

    late = asha.active_bot("late")
    Season.objects.update(deadline=timezone.now())
    assert "deadline for entries has passed" in asha.post(entries, {"bot": late.pk}).text
    Season.objects.update(deadline=None, opens_at=timezone.now() + timedelta(days=1))
    assert "not open yet" in asha.post(entries, {"bot": late.pk}).text
    assert (len(league.rows("entries")), league.season.status) == (1, "open")


def test_staff_enter_every_team_once_by_its_latest_bot_that_has_passed(league, asha, bikram):
    league.open(1)
    asha.active_bot("older")
    asha.active_bot("newer")
    asha.upload("still on trial")
    bikram.upload("on trial")
    league.do("enter-all").do("enter-all")
    assert {row["bot"]["name"] for row in league.rows("entries")} == {"bot 0", "on trial", "newer"}


def test_the_start_waits_for_a_trial_and_a_later_upload_changes_nothing(league):
    league.open(2)
    league.authors[0].upload_version(league.bots[0])
    league.do("start")
    league.authors[1].upload_version(league.bots[1])
    move_seasons_on()
    assert league.season.status == "starting"
    league.play()
    assert (league.season.status, versions(league)) == ("finished", [2, 1])


def test_an_upload_after_the_deadline_and_a_held_one_do_not_play(league):
    league.open(2)
    league.authors[0].upload_version(league.bots[0], hold=True)
    Season.objects.update(deadline=timezone.now())
    league.authors[1].upload_version(league.bots[1])
    work_off()
    league.do("start")
    assert versions(league) == [1, 1]


def test_it_starts_by_itself_at_its_set_time(league):
    league.open(2, starts_at="2999-01-01T00:00Z").play()
    assert league.season.status == "open"
    Season.objects.update(starts_at=timezone.now())
    assert league.play().season.status == "finished"


def test_with_too_few_at_its_set_time_it_stays_open_and_says_why(league):
    league.open(1)
    Season.objects.update(starts_at=timezone.now())
    assert league.play().season.status == "open"
    assert league.log.count("at least two entries") == 1


def test_a_check_under_the_seasons_own_rules_warns_the_author(league, visitor, monkeypatch):
    league.open(2, rules={"preset": "pagat", "rounds": 1}).play()
    monkeypatch.undo()  # The next version really runs, and always calls 1, which pagat forbids.
    author = league.authors[0]
    author.upload_version(league.bots[0], CALLS_ONE)
    league.play()
    (own, other) = [row["check"] for row in author.rows(f"{league.path}entries/")]
    assert (own["version"], other) == (1, None)
    assert "called 1, but must call from 2 to 12" in own["failure"]
    assert "must call from 2 to 12" in author.page(f"/{league.path}")
    assert "must call from 2 to 12" not in visitor.page(f"/{league.path}")
    league.do("start")
    assert versions(league) == [1, 1]


def test_an_entry_with_no_passing_version_is_left_out(league, asha, monkeypatch):
    league.open(2)
    asha.post(f"{league.path}entries/", {"bot": asha.upload("broken").json()["id"]})
    league.do("start")
    monkeypatch.setattr(trials, "trial_failure", lambda played: "It crashed.")
    league.play()
    assert [row["state"] for row in league.rows("entries")] == ["playing", "playing", "left_out"]
    assert len(league.rows("standings")) == 2
    assert "Left out broken" in league.log


def test_a_voided_bot_is_left_out(league):
    league.open(3).organiser.post(f"bots/{league.bots[0].pk}/void/")
    assert len(league.do("start").rows("standings")) == 2
    assert "Left out bot 0, which an organiser had voided" in league.log


def test_a_change_keeps_all_that_it_does_not_give(league, organiser):
    league.open(rules="pagat", limits={"memory_mib": 256})
    changed = organiser.patch(league.path, {"rules": {"rounds": 2}, "limits": {"round_ms": 500}})
    rules, limits = changed.json()["rules"], changed.json()["limits"]
    assert (rules["rounds"], rules["min_call"], limits["memory_mib"]) == (2, 2, 256)


def test_the_form_can_change_a_season_whose_deadline_has_passed(league, organiser):
    league.open()
    Season.objects.update(deadline=datetime(2020, 1, 1, 12, 30, 59, tzinfo=UTC))
    form = {**FORM, "season-name": "Winter", "season-deadline": "2020-01-01T12:30"}
    organiser.browser.post(f"/{league.path}change/", form)
    assert (league.season.name, league.season.deadline.second) == ("Winter", 59)
