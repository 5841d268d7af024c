from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from callbreak_platform.accounts.links import password_link
from callbreak_platform.accounts.models import SiteSettings, Team, User
from callbreak_platform.seasons.models import Member, Season
from callbreak_platform.tables.models import Sitter
from tests.platform.forms import signed_in_as
from tests.platform.people.steps import PASSWORD, use_link
from tests.platform.seasons.league import League


def test_an_organiser_corrects_only_what_is_sent(organiser, asha, bikram):
    path = f"users/{asha.user.pk}/"
    organiser.patch(path, {"real_name": "Asha", "roll_number": "007"})
    row = organiser.patch(path, {"email": "a@school.example"}).json()
    assert [row["real_name"], row["roll_number"], row["email"]] == [
        "Asha",
        "007",
        "a@school.example",
    ]
    assert organiser.patch(path, {"is_staff": True}).status_code == 400
    assert organiser.patch(f"users/{bikram.user.pk}/", {"roll_number": "007"}).status_code == 400


def test_those_who_signed_up_earlier_are_asked_once(asha, organiser, visitor):
    use_link(password_link(asha.user))
    SiteSettings.objects.update(ask_identity=True)
    door = visitor.browser.post("/accounts/login/", {"login": "asha", "password": PASSWORD})
    assert door.url == "/account/details/"
    assert "Add them now" in visitor.page("/teams/")
    assert "Add them now" not in organiser.page("/teams/")
    visitor.browser.post(door.url, {"real_name": "Asha", "roll_number": "007"})
    assert "Add them now" not in visitor.page("/teams/")
    assert asha.post("me/details/", {"real_name": "B", "roll_number": "8"}).status_code == 400
    assert asha.get("me/details/").json()["roll_number"] == "007"


def test_a_move_after_the_deadline_leaves_the_credit_and_every_team_a_captain(
    organiser, asha, in_process
):
    league = League(organiser).open(1)
    author, team = league.authors[0].user, league.bots[0].team
    organiser.post(f"users/{asha.user.pk}/team/", {"team": team.name.upper()})
    Season.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    moved = organiser.post(f"users/{author.pk}/team/", {"team": "Terai"})
    assert moved.json()["team"]["name"] == "Terai"
    assert Member.objects.get(user=author).roster.team_name == team.name
    assert User.objects.filter(pk__in=[author.pk, asha.user.pk], is_captain=True).count() == 2


def test_a_move_cannot_overfill_a_team_double_its_entries_or_join_the_house(organiser, in_process):
    league = League(organiser).open(2)
    path, team = f"users/{league.authors[0].user.pk}/team/", {"team": "author1"}
    assert "both have a bot entered" in organiser.post(path, team).text
    house = next(row for row in organiser.rows("teams/") if not row["members"])
    assert "Nobody can join" in organiser.post(path, {"team": house["name"]}).text
    SiteSettings.objects.update(team_size=1)
    assert "is full" in organiser.post(path, team).text


def test_a_rude_name_goes_from_the_record_and_cannot_come_back(organiser, visitor, in_process):
    league = League(organiser).open(2)
    league.enter("season")
    author, bot = league.authors[2], league.bots[2]
    author.post("teams/mine/rename/", {"name": "Rude (team)"})
    league.play().do("start").play()
    reason = {"reason": "A copy of Rude (team)."}
    organiser.post(f"{league.path}entries/{league.entry_of(bot)}/disqualify/", reason)
    author.post("teams/mine/rename/", {"name": "Hiding"})
    author.patch(f"bots/{bot.pk}/", {"name": "hiding"})
    assert organiser.post(f"teams/{bot.team_id}/rename/", {"name": r"Team \1"}).status_code == 200
    assert organiser.patch(f"bots/{bot.pk}/", {"name": "polite"}).status_code == 200
    assert r"Disqualified polite. A copy of Team \1." in league.log
    assert "Opened the season." in league.log
    for part in ("", "entries/", "log/"):
        assert "Rude" not in visitor.page(f"/{league.path}{part}")
    assert author.post("teams/mine/rename/", {"name": "Rude"}).status_code == 400
    assert author.patch(f"bots/{bot.pk}/", {"name": "rude"}).status_code == 400


def test_a_new_username_takes_an_address_out_of_all_that_is_public(organiser, visitor, in_process):
    league, address = League(organiser).open(2), "rai@school.example"
    author, bot = league.authors[0], league.bots[0]
    User.objects.filter(pk=author.user.pk).update(username=address, listed_as="an old list")
    Team.objects.filter(pk=bot.team_id).update(name=f"{address} (2)")
    Team.objects.create(name=address)  # One that they have left.
    author.post("tables/", {"seats": ["me", "house:simple", "house:simple", "house:simple"]})
    league.play().do("start").play()
    reason = {"reason": f"Ask {address}."}
    organiser.post(f"{league.path}entries/{league.entry_of(bot)}/disqualify/", reason)
    paths = [f"/{league.path}{part}" for part in ("", "entries/", "log/")]
    paths += [f"/teams/{bot.team_id}/", f"/api/v1/{league.path}standings/", "/api/v1/teams/"]
    assert all(address in visitor.page(path) for path in paths)
    assert Sitter.objects.filter(name=address).exists()

    organiser.browser.post(f"/organise/people/{author.user.pk}/do/rename/")
    user = User.objects.get(pk=author.user.pk)
    assert (user.username[:6], user.email) == ("player", address)
    assert [path for path in paths if address in visitor.page(path)] == []
    assert not Sitter.objects.filter(name=address).exists()
    assert f"Ask {user.username}." in league.log


def test_a_new_username_must_be_free_and_renames_no_strangers_team(organiser, asha, bikram):
    path = f"users/{asha.user.pk}/"
    for wrong in ("BIKRAM", "no spaces"):
        assert organiser.patch(path, {"username": wrong, "real_name": "X"}).status_code == 400
    assert organiser.patch(path, {"username": "Asha"}).json()["team"]["name"] == "Asha"
    bikram.post("teams/mine/rename/", {"name": "Asha 2"})
    changed = organiser.patch(path, {"username": "everest"}).json()
    assert (changed["team"]["name"], changed["real_name"]) == ("everest", "")
    assert bikram.get("me/").json()["team"]["name"] == "Asha 2"
    assert (User.named("EVEREST"), signed_in_as(asha.browser)) == (asha.user, "everest")


def test_a_suspended_person_has_no_way_in_until_it_is_lifted(organiser, asha):
    path, link = f"users/{asha.user.pk}/suspend/", password_link(asha.user)
    assert organiser.post(path, {}).json()["suspended"]
    assert (signed_in_as(asha.browser), asha.get("me/").status_code) == (None, 401)
    assert use_link(link) is None
    organiser.post(path, {"suspended": False})
    assert asha.get("me/").status_code == 200


def test_a_removed_captains_team_goes_on_and_an_organiser_is_safe(organiser, asha, bikram):
    bikram.post("teams/join/", {"invitation": asha.user.team.invitation})
    assert organiser.api.delete(f"/api/v1/users/{asha.user.pk}/").status_code == 204
    members = organiser.get(f"teams/{asha.user.team_id}/").json()["members"]
    assert [(each["username"], each["is_captain"]) for each in members] == [("bikram", True)]
    organiser.post(f"users/{bikram.user.pk}/staff/", {"is_staff": True})
    assert organiser.api.delete(f"/api/v1/users/{bikram.user.pk}/").status_code == 400
    assert organiser.post(f"users/{bikram.user.pk}/suspend/", {}).status_code == 400


def test_no_way_in_accepts_a_roll_number_that_is_taken(organiser, asha, bikram, visitor):
    organiser.patch("policy/", {"ask_identity": True})
    organiser.patch(f"users/{asha.user.pk}/", {"roll_number": "078Bé1"})
    details = {"real_name": "Chandra", "roll_number": "078bÉ1"}
    new = {"username": "chandra", "password1": "a long phrase", "password2": "a long phrase"}
    for answer in (
        visitor.browser.post("/accounts/signup/", new | details),
        organiser.browser.post("/organise/people/", {"username": "chandra", **details}),
        organiser.post("users/", {"username": "chandra", **details}),
        bikram.browser.post("/account/details/", details),
        bikram.post("me/details/", details),
        organiser.browser.post(f"/organise/people/{bikram.user.pk}/", details),
    ):
        assert "has the roll number" in answer.text
    assert not User.objects.filter(Q(username="chandra") | Q(real_name="Chandra")).exists()
