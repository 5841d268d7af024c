"""Making accounts other than by signing up."""

from allauth.account.adapter import get_adapter
from django.core.exceptions import ValidationError
from django.db import transaction

from callbreak_platform.accounts.models import User
from callbreak_sandbox.errors import InputError


@transaction.atomic
def add_user(username: str, *, staff: bool) -> User:
    """An account with no password yet."""
    try:
        username = User._meta.get_field("username").clean(User.normalize_username(username), None)
        get_adapter().clean_username(username)
    except ValidationError as error:
        raise InputError(f"Cannot add {username!r:.80}: {' '.join(error.messages)}") from None
    return User.objects.create_user(username, is_staff=staff, is_superuser=staff)
