"""Sends the outbox. The scheduler does it, so no request or transaction waits for a mail server.

A link is made as its letter leaves, so the database never holds one.
"""

import logging
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Case, F, When
from django.utils import timezone

from callbreak_platform.accounts.links import address_link, password_link
from callbreak_platform.accounts.mail import DAY
from callbreak_platform.accounts.models import Letter, User

AT_A_TIME = 50
RETRY = timedelta(minutes=1)
MAX_ATTEMPTS = 10
NOT_YOU = "If you did not ask for this, do nothing."

logger = logging.getLogger(__name__)


def send_letters() -> None:
    if not settings.SENDS_MAIL:
        return
    due = Letter.objects.filter(due_at__lte=timezone.now()).select_related("user")
    # Someone is waiting for each of the others, while a class's invitations can take minutes.
    last = Case(When(kind=Letter.Kind.INVITATION, then=1), default=0)
    for letter in due.order_by(last, "due_at")[:AT_A_TIME]:
        if _claim(letter):
            _send(letter)


def forget_old_letters() -> None:
    Letter.objects.filter(created_at__lt=timezone.now() - DAY).delete()


def _claim(letter: Letter) -> bool:
    """It also sets the next attempt, which stands if this one fails or is killed."""
    is_last = letter.attempts + 1 >= MAX_ATTEMPTS
    again = None if is_last else timezone.now() + RETRY * 2**letter.attempts
    unclaimed = Letter.objects.filter(pk=letter.pk, attempts=letter.attempts)
    return bool(unclaimed.update(due_at=again, attempts=F("attempts") + 1))


def _send(letter: Letter) -> None:
    user = letter.user
    if user and _is_still_wanted(letter, user):
        subject, text = _words(letter, user)
        site = urlsplit(settings.SITE_URL).hostname
        headers = {"Auto-Submitted": "auto-generated"}
        try:
            EmailMessage(f"{subject} ({site})", text, to=[letter.address], headers=headers).send()
        except (OSError, ValueError) as error:
            logger.warning("Could not send letter %s: %s", letter.pk, error)
            return
    Letter.objects.filter(pk=letter.pk).update(due_at=None)


def _is_still_wanted(letter: Letter, user: User) -> bool:
    if letter.kind == Letter.Kind.INVITATION and not user.awaits_owner:
        return False
    return user.is_active and (letter.kind == Letter.Kind.ADDRESS or letter.address == user.email)


def _words(letter: Letter, user: User) -> tuple[str, str]:
    site = settings.SITE_URL
    match letter.kind:
        case Letter.Kind.PASSWORD:
            link = site + password_link(user, timedelta(hours=6))
            return "Set a new password", (
                f"This link sets a new password for {user.username}. It works once, within "
                f"six hours.\n\n{link}\n\n{NOT_YOU}\n"
            )
        case Letter.Kind.INVITATION:
            days = letter.details["days"]
            link = site + password_link(user, timedelta(days=days))
            return "Your account is ready", (
                f"An organiser has made an account for you. Your username is {user.username}\n\n"
                f"Set your password here. The link works once, within {days} "
                f"{'day' if days == 1 else 'days'}.\n\n{link}\n"
            )
        case Letter.Kind.ADDRESS:
            # It goes to any address that is typed, so it holds no words of the sender's.
            return "Confirm your address", (
                "To add this address to your account, open this link within three days."
                f"\n\n{site}{address_link(user, letter.address)}\n\n{NOT_YOU}\n"
            )
    return "Your bot failed a check", (
        f"{letter.details['what']}\n\nThis page says why:\n\n{site}{letter.details['path']}\n\n"
        "To get no more mail, remove your address on your account page.\n"
    )
