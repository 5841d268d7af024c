"""One-time links, which stand in for the mail that this site never sends."""

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from callbreak_platform.accounts.models import Policy, User


def password_link(user: User) -> str:
    """The path at which the user sets a password. It works once, within three days."""
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])


def first_organiser_link() -> str | None:
    """The path that makes the first organiser, or None once the site has had one."""
    if Policy.current().has_had_organiser or User.organisers().exists():
        return None
    return reverse("first-organiser", args=[signing.Signer(salt="first organiser").signature("")])
