"""A request counts from when it arrived, however long it then waits for its turn.

Each web process keeps reporting up to what time it has answered all that arrived. A season's
entries are fixed only once every process has passed the deadline.
"""

from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Min
from django.db.models.functions import Now

from callbreak_platform.jobs import clock
from callbreak_platform.seasons.models import WebProcess

# No request holds a season open for longer.
LONGEST_WAIT = timedelta(minutes=5)


@dataclass(eq=False)
class Arrival:
    """When a request's last byte came, once it has."""

    at: datetime | None = None


current_arrival: ContextVar[Arrival | None] = ContextVar("arrival", default=None)


def arrived_at() -> datetime:
    """The time that counts for the request being answered. Outside of one, it is now."""
    arrival, now = current_arrival.get(), clock.now()
    return max(arrival.at, now - LONGEST_WAIT) if arrival and arrival.at else now


def answered_until() -> datetime:
    """Nothing that counts as sent before this time is still to be stored."""
    now = clock.now()
    living = WebProcess.objects.filter(seen_at__gt=Now() - _silence())
    slowest: datetime = living.aggregate(time=Min("answered_until"))["time"] or now
    return max(slowest, now - LONGEST_WAIT)


def report(process: str, until: datetime) -> None:
    fields = {"answered_until": until, "seen_at": Now()}
    if not WebProcess.objects.filter(name=process).update(**fields):
        WebProcess.objects.filter(seen_at__lt=Now() - _silence()).delete()
        WebProcess.objects.create(name=process, **fields)


def _silence() -> timedelta:
    """After it, a process is taken for dead."""
    return timedelta(seconds=settings.LEASE_SECONDS)
