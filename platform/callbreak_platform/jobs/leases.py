"""A worker holds a job or a live table by a lease, which lapses unless the worker renews it.

Every step is one conditional update, by the database's clock, which all machines share.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Self, TypeVar

from django.conf import settings
from django.db import Error, connection, models
from django.db.models.functions import Now

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
# So that several renewals can fail before a lease lapses.
RENEW_SECONDS = min(settings.LEASE_SECONDS / 4, 5)

Row = TypeVar("Row", bound="Leased")

logger = logging.getLogger(__name__)


class Leases(models.QuerySet[Row]):
    def held(self) -> Self:
        return self.filter(leased_until__gt=Now())

    def free(self) -> Self:
        """Those that were never taken, were released, or whose lease has lapsed."""
        return self.exclude(leased_until__gt=Now())

    def take(self, worker: str, **values: object) -> bool:
        return bool(self.update(worker=worker, leased_until=Now() + LEASE, **values))

    def renew(self) -> bool:
        return bool(self.update(leased_until=Now() + LEASE))

    def release(self, **values: object) -> bool:
        return bool(self.update(leased_until=Now(), **values))


class Leased(models.Model):
    worker = models.CharField(max_length=255)
    # The end of that worker's lease, or of the last one's.
    leased_until = models.DateTimeField(null=True)

    class Meta:
        abstract = True


@contextmanager
def renewing(name: object, renew: Callable[[], object], seconds: float) -> Iterator[None]:
    """Calls `renew` this often, on a thread of its own, for as long as the block runs."""
    done = threading.Event()

    def keep_renewing() -> None:
        while not done.wait(seconds):
            try:
                renew()
            except Error as error:
                logger.warning("%s: could not renew its lease: %s", name, error)
            finally:
                connection.close()

    thread = threading.Thread(target=keep_renewing, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
