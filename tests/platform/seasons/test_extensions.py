from datetime import timedelta

from django.utils import timezone

from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Extension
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
    assert "cannot be extended" in extend(league, asha).text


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
        assert "asha (First Student 007)</" in league.organiser.page(f"/{league.path}{page}/")
