import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from callbreak_platform.accounts.models import User
from callbreak_platform.bots.models import Bot
from callbreak_platform.idempotency import claims
from callbreak_platform.idempotency.models import SentRequest
from callbreak_platform.middleware import idempotency
from callbreak_platform.seasons.models import Season
from callbreak_platform.tables.models import Table
from callbreak_platform.workflows import account_deletion
from tests.live_site import wait_for
from tests.platform.factories import Person
from tests.platform.forms import Form, at_once, signed_in_as

CHOSEN = {"password1": "spades are trump", "password2": "spades are trump"}


def sign_up(name="chandra"):
    return Form(Person(None), "/accounts/signup/", username=name, **CHOSEN)


def test_a_late_resend_does_nothing_signs_nobody_in_and_says_so(monkeypatch):
    form = sign_up()
    form.send()
    monkeypatch.setattr(idempotency, "DOUBLE_CLICK_SECONDS", -1)
    late = form.send().client
    assert idempotency.SENT_BEFORE in late.get("/").text
    assert (signed_in_as(late), User.objects.count()) == (None, 1)


def test_a_repeat_from_another_browser_is_not_signed_in():
    form = sign_up()
    form.send()
    assert signed_in_as(form.send(sign_up().browser()).client) is None


def test_a_repeat_that_another_site_sends_is_refused_and_not_signed_in():
    form = sign_up()
    form.send()
    browser = form.browser()
    browser.defaults["HTTP_ORIGIN"] = "https://other.example"
    assert form.send(browser).status_code == 403
    assert signed_in_as(browser) is None


def test_a_repeat_is_not_signed_in_once_the_password_has_changed():
    form = sign_up()
    form.send()
    User.objects.update(password="another")
    assert signed_in_as(form.send().client) is None


def test_a_repeat_that_has_the_firsts_cookies_passes_and_shows_its_message_once():
    form = sign_up()
    browser = form.send().client
    assert browser.get(form.send(browser).url).text.count("signed in as chandra") == 1


def test_a_form_that_was_refused_can_be_sent_again(asha):
    form = sign_up("asha")
    assert "already exists" in form.send().text
    asha.user.delete()
    assert form.send().status_code == 302


def test_a_new_token_is_shown_once_and_is_nowhere_in_the_database(asha):
    form = Form(asha, "/account/", "/account/tokens/")
    form.send()
    browser = form.send().client
    stored = str([each.get_decoded() for each in Session.objects.all()])
    key = re.search(r'id="new-token">(\w+)', browser.get("/account/").text)[1]
    assert key not in stored + browser.get("/account/").text
    assert asha.user.tokens.count() == 2


def test_a_repeat_does_not_wait_for_the_first_and_acts_once_a_dead_claim_lapses(asha):
    form = Form(asha, "/account/", "/account/tokens/")
    form.send()
    # As a process leaves it that is killed before it has acted.
    asha.user.tokens.latest("pk").delete()
    SentRequest.objects.update(answer="")
    assert "still working" in form.send_once().text
    assert asha.user.tokens.count() == 1
    SentRequest.objects.update(expires_at=timezone.now() - timedelta(hours=1))
    assert form.send_once().status_code == 302
    assert asha.user.tokens.count() == 2


@pytest.mark.django_db(transaction=True)
def test_a_claim_is_short_and_is_renewed_while_its_request_runs(settings):
    settings.LEASE_SECONDS = 1
    with claims.Claim("same").held():
        first = SentRequest.objects.get().expires_at
        assert first <= timezone.now() + timedelta(seconds=1)
        wait_for(lambda: SentRequest.objects.get().expires_at > first, 20)
    assert not SentRequest.objects.exists()


def test_old_answers_leave_the_database():
    sign_up().send()
    SentRequest.objects.update(expires_at=timezone.now() - timedelta(hours=1))
    sign_up("dipa").send()
    claims.forget_old_answers()
    assert SentRequest.objects.count() == 1


def open_table(person, key):
    asked = {"seats": ["me", "open", "open", "open"], "name": "Gita"}
    return person.api.post("/api/v1/tables/", asked, "json", headers={"Idempotency-Key": key})


def test_a_guest_opens_one_table_and_the_seats_key_is_not_readable_in_the_database(visitor):
    first, second = (open_table(visitor, "a key of 16 or more") for _ in range(2))
    assert (second.status_code, second.json()) == (201, first.json())
    assert open_table(visitor, "guessable").status_code == 400
    assert Table.objects.count() == 1
    assert first.json()["key"] not in str(SentRequest.objects.values_list()[0])


def test_an_account_pushes_out_only_its_own_keys(asha, organiser, monkeypatch):
    monkeypatch.setattr(claims, "KEPT_FOR_ONE_OWNER", 2)
    first = open_table(asha, "a").json()
    for key in "abc":
        assert open_table(organiser, key).status_code == 201
    assert SentRequest.objects.count() == 3
    assert open_table(asha, "a").json() == first


def test_a_revoked_token_gets_no_stored_answer(asha):
    assert open_table(asha, "a").status_code == 201
    asha.user.tokens.all().delete()
    assert open_table(asha, "a").status_code == 401


def test_an_outage_is_still_a_503():
    def away(*_):
        raise OperationalError

    form = sign_up()
    with connection.execute_wrapper(away):
        assert form.send().status_code == 503


def test_an_idempotency_key_makes_a_post_act_once_for_its_sender(organiser):
    def open_season(person, key, name="Autumn"):
        headers = {"Idempotency-Key": key}
        return person.api.post("/api/v1/seasons/", {"name": name}, "json", headers=headers)

    first, second = open_season(organiser, "a"), open_season(organiser, "a")
    assert (second.status_code, second.json()) == (201, first.json())
    assert open_season(organiser, "a", "Winter").status_code == 422
    assert open_season(organiser, "k" * 256).status_code == 400
    assert Season.objects.count() == 1
    assert open_season(Person("second", staff=True), "a", "Winter").status_code == 201


def test_an_upload_with_an_idempotency_key_arrives_whole_and_once(asha):
    asha.api.defaults["HTTP_IDEMPOTENCY_KEY"] = "a"
    assert [asha.upload("first", b"# simple").status_code for _ in range(2)] == [201, 201]
    assert Bot.objects.get(name="first").versions.get().size == len(b"# simple")
    assert asha.upload("first", b"# greedy").status_code == 422


@pytest.mark.django_db(transaction=True)
def test_of_sign_ups_that_race_for_a_name_one_wins():
    answers = at_once(*(sign_up(name).send for name in ("chandra", "chandra", "Chandra")))
    assert sorted(each.status_code for each in answers) == [200, 200, 302]


@pytest.mark.django_db(transaction=True)
def test_a_deletion_that_finds_the_account_gone_says_so(asha, monkeypatch):
    first, second = Form(asha, "/account/delete/"), Form(asha, "/account/delete/")
    delete = account_deletion.delete_account

    def overtaken(*args, **options):
        monkeypatch.undo()
        at_once(first.send)
        delete(*args, **options)

    monkeypatch.setattr("callbreak_platform.pages.operations.views.delete_account", overtaken)
    answer = second.send()
    assert "has been deleted" in answer.client.get(answer.url).text
