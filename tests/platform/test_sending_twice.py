import re

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import caches
from django.db import OperationalError, connection

from callbreak_platform.accounts.models import User
from callbreak_platform.bots.models import Bot
from callbreak_platform.middleware import once, twins
from callbreak_platform.seasons.models import Season
from callbreak_platform.workflows import account_deletion
from tests.platform.factories import Person
from tests.platform.forms import Form, at_once, signed_in_as

CHOSEN = {"password1": "spades are trump", "password2": "spades are trump"}


def sign_up(name="chandra"):
    return Form(Person(None), "/accounts/signup/", username=name, **CHOSEN)


def test_a_late_resend_does_nothing_signs_nobody_in_and_says_so(monkeypatch):
    form = sign_up()
    form.send()
    monkeypatch.setattr(twins, "TWIN_SECONDS", -1)
    late = form.send().client
    assert twins.SENT_BEFORE in late.get("/").text
    assert (signed_in_as(late), User.objects.count()) == (None, 1)


def test_a_twin_from_another_browser_is_not_signed_in():
    form = sign_up()
    form.send()
    assert signed_in_as(form.send(sign_up().browser()).client) is None


def test_a_twin_is_not_signed_in_once_the_password_has_changed():
    form = sign_up()
    form.send()
    User.objects.update(password="another")
    assert signed_in_as(form.send().client) is None


def test_a_twin_that_has_the_firsts_cookies_passes_and_shows_its_message_once():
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


def test_a_twin_that_cannot_wait_for_the_first_does_nothing(asha, monkeypatch):
    monkeypatch.setattr(once, "WAIT_SECONDS", 0.1)
    monkeypatch.setattr(twins, "content_digest", lambda _: "same")
    with once.turn_at("same"):
        browser = Form(asha, "/account/", "/account/tokens/").send().client
    assert twins.STILL_BUSY in browser.get("/account/").text
    assert asha.user.tokens.count() == 1


def test_old_outcomes_leave_the_database():
    caches["sent"].set("old", {}, -5)
    sign_up().send()
    with connection.cursor() as cursor:
        cursor.execute("SELECT COUNT(*) FROM sent_requests")
        assert cursor.fetchone() == (1,)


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
