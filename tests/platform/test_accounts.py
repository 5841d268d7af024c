import re

import pytest
from django.core.management import call_command

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.actions import add_user
from callbreak_platform.accounts.links import first_organiser_link, password_link
from callbreak_platform.accounts.models import ApiToken, User

PASSWORDS = {"password1": "spades are trump", "password2": "spades are trump"}


def test_signing_up_needs_no_mail_and_makes_a_team_of_one(visitor, mailoutbox):
    visitor.browser.post("/accounts/signup/", {"username": "chandra", **PASSWORDS})
    assert "My bots" in visitor.page("/bots/mine/")
    user = User.objects.get()
    assert (list(user.team.members.all()), user.is_staff, mailoutbox) == ([user], False, [])


def test_a_taken_username_is_refused_in_any_letter_case(asha, visitor):
    refused = visitor.browser.post("/accounts/signup/", {"username": "ASHA", **PASSWORDS})
    assert "already exists" in refused.text
    with pytest.raises(InputError, match="already exists"):
        add_user("Asha", staff=False)


@pytest.mark.parametrize("name", ["", "two words", "n" * 200, "a\nb"])
def test_an_unusable_username_is_refused(name):
    with pytest.raises(InputError, match="Cannot add"):
        add_user(name, staff=False)


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(asha, visitor):
    key = re.search(
        r'id="new-token">(\w+)', asha.browser.post("/account/tokens/", follow=True).text
    )[1]
    assert key not in asha.page("/account/")
    assert key not in str(list(ApiToken.objects.values()))
    visitor.api.credentials(HTTP_AUTHORIZATION=f"Token {key}")
    assert visitor.get("me/").json()["username"] == "asha"
    asha.browser.post(f"/account/tokens/{ApiToken.objects.latest('pk').pk}/revoke/")
    assert visitor.get("me/").status_code == 401


def test_a_password_link_works_once(visitor):
    link = password_link(add_user("chandra", staff=False))
    form = visitor.browser.get(link).url
    new = {"new_password1": "spades are trump", "new_password2": "spades are trump"}
    assert visitor.browser.post(form, new).url == "/bots/mine/"
    assert "has been used" in visitor.page(link)


def test_only_the_printed_link_makes_the_first_organiser(visitor):
    form = {"username": "chandra", **PASSWORDS}
    assert visitor.browser.post("/accounts/first-organiser/a-guess/", form).status_code == 404
    link = first_organiser_link()
    visitor.browser.post(link, form)
    assert User.objects.get().is_staff
    assert visitor.browser.post(link, {**form, "username": "second"}).status_code == 404


def test_createsuperuser_gives_a_team_too():
    call_command("createsuperuser", username="chandra", interactive=False, verbosity=0)
    assert User.objects.get().team.name == "chandra"


def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_the_openapi_document_is_valid_and_complete(visitor, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")
    assert "/api/v1/bots/{id}/versions/" in visitor.get("schema/").text
