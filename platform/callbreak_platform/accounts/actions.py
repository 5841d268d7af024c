"""Who may sign up, and the accounts that organisers make and look after."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import USERNAME_TAKEN, Policy, User
from callbreak_platform.accounts.tokens import revoke_with_password
from callbreak_platform.names import name_key


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return Policy.current().registration != Policy.Registration.CLOSED

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name: str = User._meta.get_field("username").clean(User.normalize_username(username), None)
        if not shallow and User.objects.filter(key=name_key(name)).exists():
            raise ValidationError(USERNAME_TAKEN)
        return name

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        # First, so that all the ways to type a name share one limit on wrong passwords.
        if user := User.named(credentials.get("username", "")):
            credentials["username"] = user.username
        return super().authenticate(request, **credentials)

    def unlock(self, request: HttpRequest, user: User) -> None:
        """Forgets the wrong passwords that were tried for this account."""
        self._delete_login_attempts_cached_email(request, username=user.username)

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        revoke_with_password(self.request, user)
        user.set_password(password)
        user.save(update_fields=["password"])


def add_user(username: str, *, staff: bool = False, **identity: str) -> User:
    """An account with no password yet."""
    try:
        username = get_adapter().clean_username(username)
    except ValidationError as error:
        raise InputError(f"Cannot add {username!r:.80}: {' '.join(error.messages)}") from None
    return User.objects.create_user(username, is_staff=staff, is_superuser=staff, **identity)


@transaction.atomic
def set_staff(by: User, user: User, *, is_staff: bool) -> None:
    if user == by:
        raise InputError("Another organiser has to do that, so that the site always keeps one.")
    Policy.lock()
    if not User.organisers().filter(pk=by.pk).exists():
        raise PermissionDenied("You are no longer an organiser.")
    User.objects.filter(pk=user.pk).update(is_staff=is_staff, is_superuser=is_staff)


def find_users(search: str = "") -> QuerySet[User]:
    found = Q(username__icontains=search) | Q(real_name__icontains=search)
    found |= Q(roll_number__icontains=search)
    return User.objects.filter(found).select_related("team").order_by("username")
