from base64 import urlsafe_b64encode
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from callbreak_platform.accounts.models import Team
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Extension
from callbreak_platform.workflows.erasing import erase_what_is_not_kept
from tests.platform.factories import Person
from tests.platform.forms import Form
from tests.platform.seasons.test_record import grades, join, pass_the_deadline


def extend(league, person, hours=1):
    until = hours and (timezone.now() + timedelta(hours=hours)).isoformat()
    body = {"team": person.user.team_id, "until": until}
    return league.organiser.post(f"{league.path}extensions/", body)


def test_only_the_extended_teams_late_work_and_late_members_count(league, asha, bikram):
    league.open(3, rounds=1)
    ill, other, _ = league.authors
    pass_the_deadline()
    assert extend(league, ill).status_code == 204
    for author, bot in zip(league.authors, league.bots, strict=True):
        upload = author.upload_version(bot, b"# greedy")
        assert ("misses that season" in upload.text) == (author is not ill)
    join(asha, ill)
    join(bikram, other)
    league.play()
    Extension.objects.update(until=timezone.now())
    join(Person("too-late"), ill)
    ill.upload_version(league.bots[0], b"# random")
    lines = grades(league.play().do("start").play())
    assert [lines[f"author{n}"]["version"] for n in range(3)] == ["2", "1", "1"]
    assert [lines[name]["bot"] for name in ("asha", "bikram", "too-late")] == ["bot 0", "", ""]


def test_an_early_start_says_that_it_waits_and_deals_nothing_meanwhile(league, asha, bikram):
    league.open(2, rounds=1, deadline="2900-01-01T00:00Z")
    pass_the_deadline()
    extend(league, asha)
    page = f"/{league.path}"
    assert "Play will wait for it" in league.organiser.page(page)
    Form(league.organiser, page, f"{page}do/start/").send(league.organiser.browser)
    assert "nothing is dealt before then" in league.organiser.page(page)
    late = [each.active_bot(each.user.username) for each in (asha, bikram)]
    entries = f"{league.path}entries/"
    assert bikram.post(entries, {"bot": late[1].pk}).status_code == 400
    assert Form(asha, f"/{entries}", f"{page}enter/").send().status_code == 302
    league.play()
    assert not MatchSet.objects.filter(kind="season").exists()
    assert bikram.get(league.path).json()["master_seed"] is None

    assert "Your team has an extension" in asha.page(page)
    assert [len(each.rows(f"{league.path}extensions/")) for each in (asha, bikram)] == [1, 0]
    assert "asha" not in league.log
    assert extend(league, asha, hours=None).status_code == 204
    assert grades(league.play())["asha"]["matches"] == "4"
    assert "cannot be done while" in extend(league, asha).text


def test_joining_an_extended_team_earns_no_second_grade(league, asha):
    league.open(2, rounds=1)
    join(asha, league.authors[1])
    pass_the_deadline()
    extend(league, league.authors[0])
    join(asha, league.authors[0])
    extend(league, league.authors[0], hours=None)
    sheet = league.play().do("start").play().organiser.get(f"{league.path}grades/").text
    assert (sheet.count(",asha,"), grades(league)["asha"]["bot"]) == (1, "bot 1")


def test_an_extension_must_end_after_a_deadline(league, asha):
    assert "no deadline to extend" in extend(league.open(), asha).text
    assert "after the season" in extend(league.open(deadline="2900-01-01T00:00Z"), asha).text


def test_an_organiser_chooses_a_team_by_its_members_real_names(league, asha):
    asha.user.real_name, asha.user.roll_number = "First Student", "007"
    asha.user.save()
    league.open(by_invitation=True, deadline="2900-01-01T00:00Z")
    for page in ("extensions", "invitations"):
        assert "First Student 007 (asha)</" in league.organiser.page(f"/{league.path}{page}/")


def assign(league, person, team, **answer):
    return league.organiser.post(f"users/{person.user.pk}/team/", {"team": team, **answer})


def time_runs_out():
    Extension.objects.update(until=timezone.now())


def test_an_extension_follows_its_person_to_a_new_team(league):
    ill, bot = league.open(2, rounds=1).authors[0], league.bots[0]
    pass_the_deadline()
    extend(league, ill)
    assert assign(league, ill, "Himal").status_code == 200
    assert "misses" not in ill.upload_version(bot, b"# greedy").text
    assert [row["team"] for row in ill.rows(f"{league.path}extensions/")] == [
        Team.objects.get(name="Himal").pk
    ]
    time_runs_out()
    line = grades(league.play().do("start").play())["author0"]
    assert (line["team"], line["version"]) == ("Himal", "2")


@pytest.mark.parametrize(("answer", "version", "bot"), [("share", "3", "bot 0"), ("end", "2", "")])
def test_the_organiser_is_asked_before_teammates_get_more_time(league, asha, answer, version, bot):
    ill, browser = league.open(2, rounds=1).authors[0], league.organiser.browser
    pass_the_deadline()
    extend(league, ill)
    ill.upload_version(league.bots[0], b"# greedy")
    assert "would give more time to: asha" in assign(league, ill, "asha").text
    address = f"/organise/people/{ill.user.pk}/do/team/"
    assert "Share the extension?" in browser.post(address, {"team": "asha"}).text
    assert browser.post(address, {"team": "asha", "extensions": answer}).status_code == 302
    assert ("misses" in asha.upload_version(league.bots[0], b"# simple").text) == (answer == "end")
    time_runs_out()
    lines = grades(league.play().do("start").play())
    assert (lines["author0"]["version"], lines["asha"]["bot"]) == (version, bot)


def test_a_class_list_asks_before_a_group_shares_an_extension(league, asha, bikram):
    league.open(deadline="2900-01-01T00:00Z")
    extend(league, asha, hours=24 * 365 * 900)
    data, page = b"Username,Group\nasha,Himal\nbikram,Himal\n", "/organise/people/import/"
    api, browser = league.organiser.api, league.organiser.browser
    refused = api.post("/api/v1/users/import/", {"file": SimpleUploadedFile("a.csv", data)})
    assert "would give more time to: bikram" in refused.text
    previewed = {"previewed": urlsafe_b64encode(data).decode()}
    assert "would give more time to: bikram" in browser.post(page, previewed).text
    assert not Team.objects.filter(name="Himal").exists()
    assert browser.post(page, previewed | {"extensions": "share"}).status_code == 302
    assert len(bikram.rows(f"{league.path}extensions/")) == 1


def test_joining_an_extended_team_and_leaving_it_earns_no_extension(league, asha):
    league.open(2)
    pass_the_deadline()
    extend(league, league.authors[0])
    join(asha, league.authors[0])
    asha.post("teams/mine/leave/")
    assert "misses that season" in asha.upload("late").text


def test_enter_every_team_holds_for_a_first_bot_that_comes_later_but_in_time(league, asha, bikram):
    league.open(3, rounds=1).do("enter-all")
    league.authors[2].post(f"{league.path}entries/{league.entry_of(league.bots[2])}/withdraw/")
    pass_the_deadline()
    extend(league, asha)
    league.do("start")
    for each in (asha, bikram):
        each.active_bot(each.user.username)
    time_runs_out()
    lines = grades(league.play())
    states = [lines[name]["state"] for name in ("asha", "bikram", "author2")]
    assert states == ["finished", "did not enter", "did not enter"]


def test_a_member_of_a_team_that_is_entered_later_has_one_line(league, asha, bikram):
    league.open(2, rounds=1)
    join(bikram, asha)
    asha.active_bot("not entered")
    pass_the_deadline()
    extend(league, league.authors[0])
    join(bikram, league.authors[0])
    time_runs_out()
    sheet = league.do("enter-all").do("start").play().organiser.get(f"{league.path}grades/").text
    assert (sheet.count(",bikram,"), grades(league)["bikram"]["bot"]) == (1, "not entered")


def test_an_extension_for_their_old_team_does_not_cost_a_leaver_the_grade(league, asha):
    league.open(2, rounds=1)
    join(asha, league.authors[0])
    pass_the_deadline()
    asha.post("teams/mine/leave/")
    extend(league, league.authors[0])
    time_runs_out()
    assert grades(league.do("start"))["asha"]["bot"] == "bot 0"


def test_a_late_first_bot_or_one_with_a_new_name_is_told_that_it_missed(league, asha):
    league.open(2).do("start").do("pause")
    for person in (asha, league.authors[0]):
        assert "Autumn closed, so it misses" in person.upload(f"{person.user}'s late bot").text


def test_a_season_that_waits_for_an_extension_can_be_changed(league, asha):
    league.open(2, rounds=1)
    pass_the_deadline()
    extend(league, asha)
    organiser = league.do("start").organiser
    assert f"/{league.path}change/" in organiser.page(f"/{league.path}")
    changed = organiser.patch(league.path, {"rounds": 2}).json()
    assert (changed["rounds"], changed["status"]) == (2, "starting")
    assert (
        organiser.patch(league.path, {"deadline": "2900-01-01T00:00Z"}).json()["status"] == "open"
    )
    assert not league.season.rosters_frozen


def delete_account(person):
    assert person.post("me/delete/", {}).status_code == 204


@pytest.mark.parametrize("when", ["before", "during"])
def test_an_extension_for_their_old_team_does_not_erase_a_deleted_accounts_grade(
    league, asha, when
):
    league.open(2, rounds=1)
    join(asha, league.authors[0])
    pass_the_deadline()
    if when == "during":
        asha.post("teams/mine/leave/")
        extend(league, league.authors[0])
    assert "your entry stays in them" in asha.page("/account/delete/")
    delete_account(asha)
    extend(league, league.authors[0])
    erase_what_is_not_kept()
    time_runs_out()
    assert grades(league.do("start"))["asha"]["bot"] == "bot 0"


def test_a_leaver_keeps_the_grade_when_the_extended_teammate_deletes_their_account(league, asha):
    league.open(3, rounds=1)
    ill = league.authors[0]
    join(asha, ill)
    pass_the_deadline()
    asha.post("teams/mine/leave/")
    extend(league, ill)
    ill.upload_version(league.bots[0], b"# greedy")
    league.play()
    delete_account(ill)
    line = grades(league.do("start").play())["asha"]
    assert (line["bot"], line["version"], line["state"]) == ("bot 0", "1", "finished")


def test_a_deleted_accounts_work_is_still_kept_after_the_deadline_is_moved(league):
    league.open(3, rounds=1)
    pass_the_deadline()
    delete_account(league.authors[0])
    assert league.organiser.patch(league.path, {"deadline": "2900-01-01T00:00Z"}).status_code == 200
    erase_what_is_not_kept()
    assert league.bots[0].versions.get().file
    assert grades(league.do("start").play())["author0"]["state"] == "finished"


def test_a_deleted_accounts_entry_is_withdrawn_once_the_season_keeps_no_work(league):
    league.open(3, rounds=1)
    pass_the_deadline()
    delete_account(league.authors[0])
    assert league.organiser.patch(league.path, {"keep_days": 0}).status_code == 200
    erase_what_is_not_kept()
    assert not league.season.entries.filter(bot=league.bots[0]).exists()
    assert league.do("start").play().season.status == "finished"
