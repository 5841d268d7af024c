import re

import pytest

from callbreak_platform.accounts.models import SiteSettings, Team, User
from callbreak_platform.bots.models import Bot
from tests.platform.factories import Person

SIGN_UP = {"username": "chandra", "password1": "spades are trump", "password2": "spades are trump"}


def join(person, host):
    return person.post("teams/join/", {"invitation": host.user.team.invitation})


@pytest.fixture
def pair(asha, bikram):
    assert join(bikram, asha).status_code == 200


def test_joining_by_link_brings_a_lone_authors_bots_along(asha, bikram, visitor):
    bot = bikram.upload("first").json()
    link = re.search(r'id="invitation">([^<]+)<', asha.page(f"/teams/{asha.user.team_id}/"))[1]
    assert asha.user.team.invitation not in visitor.page(f"/teams/{asha.user.team_id}/")
    assert asha.user.team.invitation not in bikram.get("teams/").text
    assert "Join asha" in bikram.page(link)
    bikram.browser.post(f"{link}join/")
    assert asha.get(f"bots/{bot['id']}/source/").status_code == 200
    assert Team.objects.filter(is_house=False).count() == 1


def test_a_full_team_takes_nobody(asha, pair):
    SiteSettings.objects.update(team_size=2)
    assert "is full" in join(Person("chandra"), asha).text


def test_whoever_leaves_loses_the_teams_bots(asha, bikram, pair):
    bot = bikram.upload("first").json()
    assert bikram.post("teams/mine/leave/").json()["name"] == "bikram"
    assert bikram.get(f"bots/{bot['id']}/source/").status_code == 403
    assert asha.get(f"bots/{bot['id']}/source/").status_code == 200


def test_a_captain_hands_over_before_leaving(asha, bikram, pair):
    assert "Hand the team over" in asha.post("teams/mine/leave/").text
    assert bikram.post("teams/mine/hand-over/", {"member": asha.user.pk}).status_code == 403
    asha.post("teams/mine/hand-over/", {"member": bikram.user.pk})
    assert asha.post("teams/mine/leave/").status_code == 200
    assert "only member" in bikram.post("teams/mine/leave/").text


def test_a_removed_member_cannot_come_back_by_the_old_link(asha, bikram, pair, organiser):
    assert asha.post("teams/mine/remove/", {"member": organiser.user.pk}).status_code == 400
    assert len(asha.post("teams/mine/remove/", {"member": bikram.user.pk}).json()["members"]) == 1
    assert join(bikram, asha).status_code == 404


def test_teams_cannot_merge_their_entries_in_a_season(asha, bikram, organiser):
    season = organiser.post("seasons/", {"name": "Autumn"}).json()
    bikram.post(f"seasons/{season['id']}/entries/", {"bot": bikram.upload("first").json()["id"]})
    assert "entered in a season" in join(bikram, asha).text


def test_a_taken_team_name_is_refused_and_does_not_block_a_username(asha, bikram):
    assert "is taken" in asha.post("teams/mine/rename/", {"name": "BIKRAM"}).text
    asha.post("teams/mine/rename/", {"name": "Chandra"})
    assert Person("chandra").user.team.name == "chandra 2"


def test_closed_registration_takes_nobody(organiser, visitor):
    organiser.patch("policy/", {"registration": "closed"})
    assert "closed" in visitor.browser.post("/accounts/signup/", SIGN_UP).text
    assert not User.objects.filter(username="chandra").exists()


def test_registration_by_code_takes_only_those_who_have_it(organiser, visitor):
    assert organiser.patch("policy/", {"registration": "code"}).status_code == 400
    organiser.patch("policy/", {"registration": "code", "invitation_code": "Hukum"})
    refused = visitor.browser.post("/accounts/signup/", {**SIGN_UP, "code": "Paan"})
    assert "not the invitation code" in refused.text
    assert (
        visitor.browser.post("/accounts/signup/", {**SIGN_UP, "code": "hukum "}).status_code == 302
    )


def test_real_names_and_roll_numbers_are_for_staff_alone(organiser, visitor, asha):
    organiser.patch("policy/", {"ask_identity": True})
    assert visitor.browser.post("/accounts/signup/", SIGN_UP).status_code == 200
    identity = {"real_name": "चन्द्र", "roll_number": "078BCT014"}
    visitor.browser.post("/accounts/signup/", SIGN_UP | identity)
    team = f"teams/{User.objects.get(username='chandra').team_id}/"
    assert "078BCT014" in organiser.page("/organise/people/", q="चन्द्र")
    assert "078BCT014" not in asha.page(f"/{team}") + asha.page("/teams/") + asha.get(team).text


def test_an_organiser_resets_a_password_with_no_mail_server(organiser, asha, visitor):
    page = organiser.browser.post(f"/organise/people/{asha.user.pk}/password/").text
    form = visitor.browser.get(re.search(r'id="password-link">([^<]+)<', page)[1]).url
    visitor.browser.post(
        form, {"new_password1": "hearts are not", "new_password2": "hearts are not"}
    )
    assert visitor.browser.login(username="asha", password="hearts are not")


def test_an_organiser_makes_another_but_cannot_unmake_themselves(organiser, asha):
    assert organiser.post(f"users/{asha.user.pk}/staff/", {"is_staff": True}).json()["is_staff"]
    assert asha.post(f"users/{asha.user.pk}/staff/", {"is_staff": False}).status_code == 400


def test_someone_who_is_removed_takes_the_bots_that_they_brought(asha, bikram):
    brought = bikram.upload("brought").json()["id"]
    bikram.post("teams/join/", {"invitation": asha.user.team.invitation})
    bikram.user.refresh_from_db()
    made = bikram.upload("made in the team").json()["id"]
    asha.post("teams/mine/remove/", {"member": bikram.user.pk})
    for bot, codes in ((brought, [403, 200]), (made, [200, 403])):
        assert [each.get(f"bots/{bot}/source/").status_code for each in (asha, bikram)] == codes


def test_an_invitation_names_its_team_before_sign_in(asha, visitor):
    assert "Join asha" in visitor.page(f"/teams/invitation/{asha.user.team.invitation}/")


def test_a_removed_member_is_told_why_their_upload_and_the_old_link_fail(asha, bikram):
    old_link = {"invitation": asha.user.team.invitation}
    bikram.post("teams/join/", old_link)
    bot = asha.upload("ours").json()["id"]
    asha.post("teams/mine/remove/", {"member": bikram.user.pk})
    sent = bikram.browser.post(f"/bots/{bot}/upload/", headers={"HX-Request": "true"})
    assert "You are in the team bikram" in bikram.page(sent["HX-Redirect"])
    page = bikram.browser.get(f"/teams/invitation/{old_link['invitation']}/")
    for answer in (page, bikram.post("teams/join/", old_link)):
        assert answer.status_code == 404
        assert "Ask someone in the team for the new link" in answer.text


def test_the_headers_sign_up_leads_back_to_an_invitation(asha, visitor):
    link = f"/teams/invitation/{asha.user.team.invitation}/"
    for page in (visitor.page(link), visitor.page("/accounts/login/", next=link)):
        header = page.partition("</header>")[0]
        assert f'"/accounts/signup/?next={link.replace("/", "%2F")}">Sign up' in header


def test_a_founder_who_is_removed_takes_the_bots_that_they_made_alone(asha, bikram):
    asha.upload("alone")
    bikram.post("teams/join/", {"invitation": asha.user.team.invitation})
    asha.upload("together")
    asha.post("teams/mine/hand-over/", {"member": bikram.user.pk})
    bikram.post("teams/mine/remove/", {"member": asha.user.pk})
    owners = dict(Bot.objects.values_list("name", "team__members__username"))
    assert (owners["alone"], owners["together"]) == ("asha", "bikram")
