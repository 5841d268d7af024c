"""Sends the outbox. The scheduler does it, so no request or transaction waits for a mail server.

A link is made as its message leaves, so the database never holds one.
"""

import logging
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Case, F, When
from django.utils import timezone
from django.utils.translation import ngettext

from callbreak_platform.accounts.links import address_link, password_link
from callbreak_platform.accounts.models import OutgoingEmail, User

AT_A_TIME = 50
RETRY = timedelta(minutes=1)
MAX_ATTEMPTS = 10
KEPT_FOR = timedelta(days=1)
NOT_YOU = "If you did not ask for this, do nothing."

logger = logging.getLogger(__name__)


def send_emails() -> None:
    if not settings.SENDS_MAIL:
        return
    due = OutgoingEmail.objects.filter(due_at__lte=timezone.now()).select_related("user")
    # Someone is waiting for each of the others, while a class's invitations can take minutes.
    last = Case(When(kind=OutgoingEmail.Kind.INVITATION, then=1), default=0)
    for message in due.order_by(last, "due_at")[:AT_A_TIME]:
        if _claim(message):
            _send(message)


def forget_old_emails() -> None:
    OutgoingEmail.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _claim(message: OutgoingEmail) -> bool:
    """It also sets the next attempt, which stands if this one fails or is killed."""
    is_last = message.attempts + 1 >= MAX_ATTEMPTS
    again = None if is_last else timezone.now() + RETRY * 2**message.attempts
    unclaimed = OutgoingEmail.objects.filter(pk=message.pk, attempts=message.attempts)
    return bool(unclaimed.update(due_at=again, attempts=F("attempts") + 1))


def _send(message: OutgoingEmail) -> None:
    user = message.user
    if user and _is_still_wanted(message, user):
        subject, text = _words(message, user)
        site = urlsplit(settings.SITE_URL).hostname
        headers = {"Auto-Submitted": "auto-generated"}
        try:
            EmailMessage(f"{subject} ({site})", text, to=[message.address], headers=headers).send()
        except (OSError, ValueError) as error:
            logger.warning("Could not send message %s: %s", message.pk, error)
            return
    OutgoingEmail.objects.filter(pk=message.pk).update(due_at=None)


def _is_still_wanted(message: OutgoingEmail, user: User) -> bool:
    if message.kind == OutgoingEmail.Kind.INVITATION and not user.awaits_owner:
        return False
    return user.is_active and (
        message.kind == OutgoingEmail.Kind.ADDRESS or message.address == user.email
    )


def _words(message: OutgoingEmail, user: User) -> tuple[str, str]:
    site = settings.SITE_URL
    match message.kind:
        case OutgoingEmail.Kind.PASSWORD:
            link = site + password_link(user, timedelta(hours=6))
            return "Set a new password", (
                f"This link sets a new password for {user.username}. It works once, within "
                f"six hours.\n\n{link}\n\n{NOT_YOU}\n"
            )
        case OutgoingEmail.Kind.INVITATION:
            days = message.details["days"]
            link = site + password_link(user, timedelta(days=days))
            advice = ngettext(
                "Set your password here. The link works once, within {days} day.",
                "Set your password here. The link works once, within {days} days.",
                days,
            ).format(days=days)
            return "Your account is ready", (
                f"An organiser has made an account for you. Your username is {user.username}\n\n"
                f"{advice}\n\n{link}\n"
            )
        case OutgoingEmail.Kind.ADDRESS:
            # It goes to any address that is typed, so it holds no words of the sender's.
            return "Confirm your address", (
                "To add this address to your account, open this link within three days."
                f"\n\n{site}{address_link(user, message.address)}\n\n{NOT_YOU}\n"
            )
    return "Your bot failed a check", (
        f"{message.details['what']}\n\nThis page says why:\n\n{site}{message.details['path']}\n\n"
        "To get no more mail, remove your address on your account page.\n"
    )
