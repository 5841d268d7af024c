import pytest
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.migrations.loader import MigrationLoader

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.actions import add_user, set_staff
from callbreak_platform.accounts.links import first_organiser_link, password_link
from callbreak_platform.accounts.models import SiteSettings, User
from tests.platform.factories import Person
from tests.platform.forms import signed_in_as
from tests.platform.people.steps import imported, send_list

PASSWORD = "spades are trump"
CHOSEN = {"password1": PASSWORD, "password2": PASSWORD}
WIDE_ASHA = "\uff41\uff53\uff48\uff41"


def sign_in(name, password=PASSWORD):
    browser = Person(None).browser
    browser.post("/accounts/login/", {"login": name, "password": password})
    return signed_in_as(browser)


def reset(user):
    browser = Person(None).browser
    fields = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    return browser.post(browser.get(password_link(user)).url, fields, follow=True).text


@pytest.mark.parametrize("name", ["सरोज", "गर्\u200dयो", "Émile", "Борис"])
def test_a_name_in_any_script_signs_up_and_in(visitor, name):
    visitor.browser.post("/accounts/signup/", {"username": name, **CHOSEN})
    assert sign_in(name.upper()) == name


@pytest.mark.parametrize(
    "twin", [WIDE_ASHA, "as\u200dha", "\u0430sha", "\u0391sha", "asha\ufe0f", "asha\u3164", "éMILE"]
)
def test_a_twin_of_a_name_is_refused_on_every_path(asha, visitor, twin):
    add_user("Émile")
    for page in ("/accounts/signup/", first_organiser_link()):
        assert "errorlist" in visitor.browser.post(page, {"username": twin, **CHOSEN}).text
    with pytest.raises(InputError, match="Cannot add"):
        add_user(twin)


# Wholly Cyrillic: "poco", "BOB", "Ice" and "oë". Then wholly Greek: "BOB".
POCO = "\u0440\u043e\u0441\u043e"
LOOK_ALIKES = [
    POCO,
    "\u0412\u041e\u0412",
    "\u0406\u0441\u0435",
    "\u043e\u0451",
    "\u0392\u039f\u0392",
]


def test_a_username_in_another_alphabet_is_refused_only_if_it_looks_like_one_that_exists(visitor):
    for name in ("poco", "bob", "ice", "oë"):
        add_user(name)
    for name in LOOK_ALIKES:
        with pytest.raises(InputError, match="looks the same"):
            add_user(name)
    page = visitor.browser.post("/accounts/signup/", {"username": POCO, **CHOSEN}).text
    assert "looks the same" in page
    for name in ("lce", "p0co", "oe", "Борис", POCO * 2):
        add_user(name)
    with pytest.raises(InputError, match="looks the same"):
        add_user("pocopoco")


def test_no_team_bot_or_listed_person_gets_a_look_alike_name(organiser, asha, bikram, in_process):
    add_user("poco")
    asha.active_bot("Poco")
    own = bikram.active_bot("pocopoco")
    for refused in (
        bikram.post("teams/mine/rename/", {"name": POCO}),
        organiser.post(f"users/{bikram.user.pk}/team/", {"team": POCO}),
        bikram.patch(f"bots/{own.pk}/", {"name": POCO}),
        bikram.patch(f"bots/{own.pk}/", {"name": "h\u043euse:steady"}),
        bikram.upload(POCO),
        send_list(organiser, f"Username\n{POCO}\n"),
    ):
        assert (refused.status_code, "looks the same" in refused.text) == (400, True)
    assert bikram.patch(f"bots/{own.pk}/", {"name": POCO * 2}).status_code == 200
    assert imported(organiser, f"Name,Group\nA,{POCO}\n")[0]["team"] == f"{POCO} (2)"


def test_a_new_password_revokes_tokens_but_the_first_does_not(asha):
    assert "revoked" not in reset(asha.user)
    assert asha.get("me/").status_code == 200
    asha.user.refresh_from_db()
    assert "tokens are revoked" in reset(asha.user)
    assert asha.get("me/").status_code == 401


def test_changing_a_password_revokes_tokens(asha):
    asha.browser.post("/accounts/password/set/", CHOSEN)
    assert asha.get("me/").status_code == 200
    change = {"oldpassword": PASSWORD, **CHOSEN}
    page = asha.browser.post("/accounts/password/change/", change, follow=True).text
    assert ("tokens are revoked" in page, asha.get("me/").status_code) == (True, 401)


def test_a_reset_lifts_the_lock_on_signing_in(asha):
    reset(asha.user)
    for _ in range(10):
        sign_in(WIDE_ASHA, "wrong")
    assert sign_in("asha") is None
    reset(User.objects.get())
    assert sign_in("asha") == "asha"


def test_the_admin_changes_nothing_and_shows_no_password(organiser, asha):
    page = organiser.browser.get(f"/admin/accounts/user/{asha.user.pk}/change/")
    assert asha.user.password not in page.text
    for pages in admin.site._registry.values():
        assert not pages.has_add_permission(page.wsgi_request)
        assert not pages.has_change_permission(page.wsgi_request)
        assert not pages.has_delete_permission(page.wsgi_request)


def test_two_organisers_cannot_both_go_by_requests_that_cross(organiser):
    first, second = organiser.user, add_user("second", staff=True)
    set_staff(first, second, is_staff=False)
    with pytest.raises(PermissionDenied):
        set_staff(second, first, is_staff=False)
    with pytest.raises(InputError, match="only organiser"):
        first.delete()


def test_the_first_organisers_link_stays_used_with_no_organiser_left(visitor):
    link = first_organiser_link()
    visitor.browser.post(link, {"username": "chandra", **CHOSEN})
    User.objects.update(is_staff=False)
    assert visitor.browser.get(link).status_code == 404


def test_only_an_account_made_as_an_organisers_is_no_participant(organiser, asha):
    set_staff(organiser.user, asha.user, is_staff=True)
    assert list(User.objects.filter(is_participant=True)) == [asha.user]


def test_stored_twins_and_organisers_come_through_the_migrations(organiser, asha, bikram):
    for user in User.objects.all():
        reset(user)
    User.objects.filter(username="bikram").update(username=WIDE_ASHA, is_staff=True, real_name="B")
    User.objects.update(key="", is_participant=True)
    SiteSettings.objects.update(has_had_organiser=False)
    loader = MigrationLoader(None)
    for name in ("0002_participants", "0003_usernames"):
        apps = loader.project_state(("accounts", name)).apps
        loader.get_migration("accounts", name).operations[-1].code(apps, None)
    assert [sign_in(name) for name in ("asha", WIDE_ASHA)] == ["asha", WIDE_ASHA]
    assert list(User.objects.filter(is_participant=False)) == [organiser.user]
    assert SiteSettings.current().has_had_organiser
