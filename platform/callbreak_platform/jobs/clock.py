"""The database's clock, which every machine of a site goes by."""

from datetime import datetime, timedelta

from django.db.models.functions import Now
from django.utils import timezone

from callbreak_platform.jobs.models import LaneShare

# SQLite gives whole milliseconds, so a smaller difference than this is not a real one.
PRECISION = timedelta(milliseconds=2)

_correction = timedelta()


def database_time() -> datetime:
    time: datetime = LaneShare.objects.values_list(Now(), flat=True)[0]
    return time


def now() -> datetime:
    """With no query: this machine's time, as `set_clock` last corrected it."""
    return timezone.now() + _correction


def set_clock() -> None:
    """The answer can be slow, so it corrects only as much as the answer proves to be wrong."""
    global _correction
    asked, answer, answered = now(), database_time(), now()
    _correction += answer - min(max(answer, asked - PRECISION), answered + PRECISION)
