"""Puts mail in the outbox, within its limits. `delivery.py` sends it."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import salted_hmac

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import OutgoingEmail, SiteSettings, User

Kind = OutgoingEmail.Kind
# Of each kind, so that a stranger who uses up one kind cannot hold back another.
EMAILS_A_DAY = 5
DAY = timedelta(days=1)
PAUSE = timedelta(minutes=1)


def require_mail() -> None:
    if not settings.SENDS_MAIL:
        raise InputError("This site sends no mail: its operator has not set that up.")


def ask_for_password(address: str) -> None:
    """It returns nothing, so that nobody learns which addresses the site knows."""
    owners = User.objects.filter(email__iexact=address, is_active=True).order_by("pk")
    _post(Kind.PASSWORD, [OutgoingEmail(user=user, address=user.email) for user in owners])


def invite(people: Iterable[User], days: int) -> int:
    """Returns how many get mail: those with an address who have not signed in yet."""
    require_mail()
    waiting = [user for user in people if user.email and user.awaits_owner]
    messages = [
        OutgoingEmail(user=user, address=user.email, details={"days": days}) for user in waiting
    ]
    return _post(Kind.INVITATION, messages)


def invite_one(user: User, days: int) -> None:
    require_mail()
    if not user.email or not user.awaits_owner:
        raise InputError("Only a participant with an address who never signed in can be invited.")
    if not invite([user], days):
        raise InputError(f"An address gets one invitation a minute, and {EMAILS_A_DAY} a day.")


def change_address(user: User, email: str, password: str) -> None:
    """A new address counts only once its link is opened. An empty one removes the old."""
    require_mail()
    user.require_password(password)
    if not email:
        User.objects.filter(pk=user.pk).update(email="")
    else:
        # Past the limit it says nothing, or it would tell who else has given this address.
        _post(Kind.ADDRESS, [OutgoingEmail(user=user, address=email)])


def tell_of_failure(team_id: int, what: str, path: str) -> None:
    """`what` is a sentence. The bot's own words stay on the page at `path`."""
    members = User.objects.filter(team=team_id, is_active=True).exclude(email="")
    details = {"what": what, "path": path}
    if settings.SENDS_MAIL:
        messages = [
            OutgoingEmail(user=user, address=user.email, details=details) for user in members
        ]
        _post(Kind.FAILURE, messages)


@transaction.atomic
def _post(kind: OutgoingEmail.Kind, messages: list[OutgoingEmail]) -> int:
    if kind != Kind.FAILURE:
        # A verdict holds its bot's lock already, and a stranger cannot ask for one.
        SiteSettings.lock()
    now = timezone.now()
    for message in messages:
        message.kind, message.inbox = kind, _inbox(message.address)
    theirs = Q(inbox__in=[each.inbox for each in messages])
    theirs |= Q(user__in=[each.user_id for each in messages])
    earlier = list(OutgoingEmail.objects.filter(theirs, kind=kind, created_at__gt=now - DAY))
    to_inbox, for_user = Counter(e.inbox for e in earlier), Counter(e.user_id for e in earlier)
    just_now = {(e.user_id, e.address) for e in earlier if e.created_at > now - PAUSE}
    allowed = []
    for message in messages:
        is_full = max(to_inbox[message.inbox], for_user[message.user_id]) >= EMAILS_A_DAY
        if not is_full and (message.user_id, message.address) not in just_now:
            to_inbox[message.inbox] += 1
            allowed.append(message)
    return len(OutgoingEmail.objects.bulk_create(allowed))


def _inbox(address: str) -> str:
    """Many mail servers take `a.b+c@host` for `ab@host`. It is hashed, as it outlives accounts."""
    name, _, host = address.lower().rpartition("@")
    return salted_hmac("inbox", f"{name.partition('+')[0].replace('.', '')}@{host}").hexdigest()
