"""The life cycle of a job. The database holds the truth about work.

    queued --claim--> running --finish--> finished
       ^                 |
       +---- the host failed, or the lease lapsed ----+--(too often)--> failed

Every step is an update on condition that the claim still stands, so a result counts exactly once
and a late one is dropped. Leases run on the database's clock, which all machines share.
"""

import logging
import threading
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from callbreak_arena.errors import InputError
from callbreak_platform.bots.models import HOUSE_LANGUAGE
from callbreak_platform.matches.models import Entrant, HostFailure, MatchSet
from callbreak_platform.jobs.wakeup import wake_a_worker
from callbreak_platform.names import storable

Status = MatchSet.Status

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
RENEWAL_SECONDS = settings.LEASE_SECONDS / 5
# The wait after each failed attempt. They add up to outlast a restart of the storage, and each is
# short enough for play to go on within a minute of its return.
RETRY_SECONDS = (1, 2, 5, 10, 20, 30, 30, 30, 30)
MAX_ATTEMPTS = len(RETRY_SECONDS) + 1

logger = logging.getLogger(__name__)


class ClaimLostError(Exception):
    """The set has been given to another worker, or withdrawn."""


def ready_sets() -> QuerySet[MatchSet]:
    due = Q(due_at=None) | Q(due_at__lte=Now())
    return MatchSet.objects.filter(due, status=Status.QUEUED, paused=False)


def _needs_more_than(languages: Collection[str]) -> Exists:
    entrants = Entrant.objects.filter(set=OuterRef("pk"))
    return Exists(entrants.exclude(version__language__in=languages))


def claim_next(worker: str, languages: Collection[str]) -> MatchSet | None:
    """Takes the most urgent set whose bots are all in these languages."""
    playable = ready_sets().filter(~_needs_more_than(languages)).order_by("priority", "pk")
    while (set_id := playable.values_list("pk", flat=True).first()) is not None:
        claim = uuid.uuid4()
        ready_sets().filter(pk=set_id).update(
            status=Status.RUNNING,
            claim=claim,
            worker=worker,
            attempts=F("attempts") + 1,
            started_at=Now(),
            due_at=Now() + LEASE,
        )
        if claimed := MatchSet.objects.filter(pk=set_id, claim=claim).first():
            return claimed
    return None


def _as_claimed(job: MatchSet) -> QuerySet[MatchSet]:
    return MatchSet.objects.filter(pk=job.pk, claim=job.claim, status=Status.RUNNING)


def _on_lease(job: MatchSet) -> QuerySet[MatchSet]:
    return _as_claimed(job).filter(due_at__gt=Now())


@contextmanager
def lease_kept(job: MatchSet) -> Iterator[None]:
    """Renews the lease for as long as this process lives and is working on the job."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEWAL_SECONDS):
            try:
                _on_lease(job).update(due_at=Now() + LEASE)
            except Error as error:
                logger.warning("Could not renew the lease of set %s: %s", job.pk, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@contextmanager
def finishing(job: MatchSet) -> Iterator[None]:
    """The transaction in which the job's result is written. Raises ClaimLostError."""
    with transaction.atomic():
        if not _on_lease(job).update(
            status=Status.FINISHED, finished_at=Now(), due_at=None, failure=""
        ):
            raise ClaimLostError
        yield


def give_up_attempt(job: MatchSet, cause: str) -> None:
    """Queues the job again after a wait, or sets it aside if it has failed too often."""
    cause = storable(cause[:5000])
    if job.attempts >= MAX_ATTEMPTS:
        given_up = _as_claimed(job).update(status=Status.FAILED, due_at=None, failure=cause)
    else:
        wait = timedelta(seconds=RETRY_SECONDS[job.attempts - 1])
        given_up = _as_claimed(job).update(status=Status.QUEUED, due_at=Now() + wait, failure=cause)
    if given_up:
        HostFailure.objects.create(set_number=job.pk, worker=job.worker, cause=cause)


def describe(job: MatchSet) -> str:
    """How the logs name a job, so that a search for a match's id finds it."""
    matches = job.matches.order_by("pk").values_list("pk", flat=True)
    return f"set={job.pk} {' '.join(f'match={pk}' for pk in matches)} attempt={job.attempts}"


def requeue_lapsed() -> None:
    for job in MatchSet.objects.filter(status=Status.RUNNING, due_at__lte=Now()):
        logger.warning("%s: its lease lapsed on %s", describe(job), job.worker)
        give_up_attempt(job, f"The worker {job.worker} went silent.")


def set_aside_unplayable(language_sets: Iterable[Collection[str]]) -> None:
    """Those for which none of these workers has every language. They would wait for ever."""
    stranded = ready_sets().filter(*map(_needs_more_than, language_sets))
    for job in stranded.filter(created_at__lt=Now() - timedelta(minutes=1)):
        needed = set(job.entrants.values_list("version__language", flat=True)) - {HOUSE_LANGUAGE}
        cause = f"No worker has all of its languages: {', '.join(sorted(needed))}."
        ready_sets().filter(pk=job.pk).update(status=Status.FAILED, failure=cause)


def hand_back(worker: str) -> None:
    """Queues at once what a worker was playing when it was stopped. That is no failed attempt."""
    MatchSet.objects.filter(status=Status.RUNNING, worker=worker).update(
        status=Status.QUEUED, due_at=None, attempts=F("attempts") - 1
    )


def retry(job: MatchSet) -> None:
    failed = MatchSet.objects.filter(pk=job.pk, status=Status.FAILED)
    if not failed.update(status=Status.QUEUED, attempts=0, due_at=None):
        raise InputError(f"Set {job.pk} has not failed, so it is not played again.")
    transaction.on_commit(wake_a_worker)
