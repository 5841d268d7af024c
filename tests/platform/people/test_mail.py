import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from callbreak_platform.accounts.models import OutgoingEmail, User
from callbreak_platform.optional_services import mail_settings
from callbreak_platform.variables import Variables
from tests.platform.factories import Person, age_uses, work_off
from tests.platform.forms import signed_in_as
from tests.platform.people.servers import SITE
from tests.platform.people.steps import PASSWORD, imported, send_list, use_link
from tests.platform.seasons.league import League

LOST, ADDRESS = "/accounts/password/lost/", "asha@school.example"


@pytest.fixture
def asha(asha):
    User.objects.filter(username="asha").update(email=ADDRESS)
    return asha


def two_minutes_pass():
    age_uses(minutes=2)


def test_a_site_with_no_mail_server_offers_and_keeps_no_mail(asha, organiser, visitor):
    assert LOST not in visitor.page("/accounts/login/")
    assert visitor.browser.post(LOST, {"email": ADDRESS}).status_code == 404
    assert "sends no mail" in send_list(organiser, "Name\nA\n", mail=True).text
    assert not OutgoingEmail.objects.exists()


def test_a_lost_password_is_mailed_later_with_the_sites_own_address(smtp, asha):
    Client(HTTP_HOST="evil.example").post(LOST, {"email": ADDRESS.upper()})
    assert smtp.received == []
    assert signed_in_as(use_link(smtp.new_path())) == "asha"


def test_the_answer_is_the_same_for_an_unknown_address(smtp, asha):
    answers = [Client().post(LOST, {"email": e}, follow=True) for e in (ADDRESS, "no@no.example")]
    known, unknown = ([str(said) for said in each.context["messages"]] for each in answers)
    assert known == unknown != []
    assert [letter["To"] for letter in smtp.new_mail()] == [ADDRESS]


def test_nobody_can_flood_an_inbox(smtp, asha):
    for _ in range(3):
        Client().post(LOST, {"email": ADDRESS})
    assert len(smtp.new_mail()) == 1
    for _ in range(7):
        two_minutes_pass()
        Client().post(LOST, {"email": ADDRESS})
    assert len(smtp.new_mail()) == 4
    for number in range(7):
        Person(f"pest{number}").post("me/address/", {"email": f"v.ictim+{number}@school.example"})
    assert len(smtp.new_mail()) == 5
    for number in range(7):
        asha.post("me/address/", {"email": f"victim{number}@school.example"})
    assert len(smtp.new_mail()) == 5


def test_a_new_address_needs_the_password_and_its_link_in_the_same_account(smtp, bikram, asha):
    bikram.user.set_password(PASSWORD)
    bikram.user.save()
    bikram.browser.force_login(bikram.user)
    new = {"email": "b@school.example"}
    assert bikram.post("me/address/", new).status_code == 400
    bikram.post("me/address/", {**new, "password": PASSWORD})
    link = smtp.new_path()
    asha.browser.post(link)
    assert not User.objects.filter(**new).exists()
    bikram.browser.post(link)
    assert User.objects.get(**new) == bikram.user


def test_invitations_go_only_to_accounts_that_wait_for_their_owner(smtp, organiser, asha):
    text = f"Username,Email\nasha,{ADDRESS}\nगीता,gita@school.example\nhari,\n"
    imported(organiser, text, mail=True, preview=True)
    assert smtp.new_mail() == []
    imported(organiser, text, mail=True)
    assert signed_in_as(use_link(smtp.new_path())) == "गीता"


def test_a_busy_server_is_tried_again_but_never_for_an_old_address(smtp, asha):
    smtp.is_busy = True
    Client().post(LOST, {"email": ADDRESS})
    assert smtp.new_mail() == []
    smtp.is_busy = False
    OutgoingEmail.objects.exclude(due_at=None).update(due_at=timezone.now())
    assert (len(smtp.new_mail()), len(smtp.new_mail())) == (1, 0)
    two_minutes_pass()
    Client().post(LOST, {"email": ADDRESS})
    User.objects.update(email="new@school.example")
    assert smtp.new_mail() == []


def test_a_failed_trial_and_a_failed_check_are_mailed(
    smtp, asha, organiser, in_process, monkeypatch
):
    bot = asha.active_bot("everest", b"# simple")
    league = League(organiser).open(rules={"rounds": 2})
    assert smtp.new_mail() == []
    monkeypatch.setattr(
        "callbreak_platform.workflows.trials.trial_failure", lambda _: "It crashed."
    )
    asha.post(f"{league.path}entries/", {"bot": bot.pk})
    work_off()
    assert smtp.new_path() == f"/{league.path}"
    two_minutes_pass()
    asha.upload_version(bot, b"# greedy")
    work_off()
    assert smtp.new_path() == bot.get_absolute_url()


def test_mail_settings_that_are_unsafe_or_incomplete_stop_the_start(monkeypatch):
    for url, site, words in [
        ("mail.example", SITE, "must look like"),
        ("smtps://mail.example", "", "needs CALLBREAK_URL"),
        ("smtp://a:b@mail.example", SITE, "A password"),
        ("smtps://mail.example", SITE, "CALLBREAK_MAIL_FROM"),
    ]:
        monkeypatch.setenv("CALLBREAK_MAIL_URL", url)
        with pytest.raises(ImproperlyConfigured, match=words):
            mail_settings(Variables(), site)
