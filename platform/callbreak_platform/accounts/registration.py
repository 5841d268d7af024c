"""Who may sign up, and the accounts that organisers make and look after."""

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from callbreak_platform.accounts.models import Policy, User
from callbreak_sandbox.errors import InputError


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Policy.current().registration != Policy.Registration.CLOSED


@transaction.atomic
def add_user(username: str, *, staff: bool = False, **identity: str) -> User:
    """An account with no password yet."""
    try:
        username = User._meta.get_field("username").clean(User.normalize_username(username), None)
        get_adapter().clean_username(username)
    except ValidationError as error:
        raise InputError(f"Cannot add {username!r:.80}: {' '.join(error.messages)}") from None
    return User.objects.create_user(username, is_staff=staff, is_superuser=staff, **identity)


def set_staff(by: User, user: User, *, is_staff: bool) -> None:
    if user == by:
        raise InputError("Another organiser has to do that, so that the site always keeps one.")
    user.is_staff = user.is_superuser = is_staff
    user.save(update_fields=["is_staff", "is_superuser"])


def find_users(search: str = "") -> QuerySet[User]:
    found = Q(username__icontains=search) | Q(real_name__icontains=search)
    found |= Q(roll_number__icontains=search)
    return User.objects.filter(found).select_related("team").order_by("username")
