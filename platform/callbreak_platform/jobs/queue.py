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
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from callbreak_platform.jobs.models import HostFailure, Job
from callbreak_platform.jobs.wakeup import wake_a_worker
from callbreak_platform.names import storable

Status = Job.Status

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
RENEWAL_SECONDS = settings.LEASE_SECONDS / 5
# The wait after each failed attempt. They add up to outlast a restart of the storage, and each is
# short enough for play to go on within a minute of its return.
RETRY_SECONDS = (1, 2, 5, 10, 20, 30, 30, 30, 30)
MAX_ATTEMPTS = len(RETRY_SECONDS) + 1

logger = logging.getLogger(__name__)


class ClaimLostError(Exception):
    """The job has been given to another worker, or withdrawn."""


def enqueue(jobs: Iterable[Job]) -> list[Job]:
    transaction.on_commit(wake_a_worker)
    return Job.objects.bulk_create(jobs)


def ready_jobs() -> QuerySet[Job]:
    due = Q(due_at=None) | Q(due_at__lte=Now())
    return Job.objects.filter(due, status=Status.QUEUED, paused=False)


def _within(abilities: Collection[str]) -> QuerySet[Job]:
    """The ready jobs that need nothing else."""
    asked = ready_jobs().values_list("needs", flat=True).distinct()
    return ready_jobs().filter(
        needs__in=[each for each in asked if {*each.split()} <= {*abilities}]
    )


def _most_urgent(jobs: QuerySet[Job]) -> int | None:
    in_order = jobs.order_by("turn", "pk").values_list("pk", flat=True)
    return next(filter(None, (in_order.filter(lane=lane).first() for lane in Job.Lane)), None)


def claim_next(worker: str, abilities: Collection[str]) -> Job | None:
    while (job_id := _most_urgent(_within(abilities))) is not None:
        claim = uuid.uuid4()
        ready_jobs().filter(pk=job_id).update(
            status=Status.RUNNING,
            claim=claim,
            worker=worker,
            attempts=F("attempts") + 1,
            started_at=Now(),
            due_at=Now() + LEASE,
        )
        if claimed := Job.objects.filter(pk=job_id, claim=claim).first():
            return claimed
    return None


def _as_claimed(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, claim=job.claim, status=Status.RUNNING)


def _on_lease(job: Job) -> QuerySet[Job]:
    return _as_claimed(job).filter(due_at__gt=Now())


@contextmanager
def lease_kept(job: Job) -> Iterator[None]:
    """Renews the lease for as long as this process lives and is working on the job."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(RENEWAL_SECONDS):
            try:
                _on_lease(job).update(due_at=Now() + LEASE)
            except Error as error:
                logger.warning("%s: could not renew its lease: %s", job, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@contextmanager
def finishing(job: Job) -> Iterator[None]:
    """The transaction in which the job's result is written. Raises ClaimLostError."""
    with transaction.atomic():
        if not _on_lease(job).update(
            status=Status.FINISHED, finished_at=Now(), due_at=None, failure=""
        ):
            raise ClaimLostError
        yield


def give_up_attempt(job: Job, cause: str) -> None:
    """Queues the job again after a wait, or sets it aside if it has failed too often."""
    cause = storable(cause[:5000])
    if job.attempts >= MAX_ATTEMPTS:
        given_up = _as_claimed(job).update(status=Status.FAILED, due_at=None, failure=cause)
    else:
        wait = timedelta(seconds=RETRY_SECONDS[job.attempts - 1])
        given_up = _as_claimed(job).update(status=Status.QUEUED, due_at=Now() + wait, failure=cause)
    if given_up:
        HostFailure.objects.create(job_label=job.label, worker=job.worker, cause=cause)


def requeue_lapsed() -> None:
    for job in Job.objects.filter(status=Status.RUNNING, due_at__lte=Now()):
        logger.warning("%s: its lease lapsed on %s", job, job.worker)
        give_up_attempt(job, f"The worker {job.worker} went silent.")


def set_aside_impossible(workers_abilities: Iterable[Collection[str]]) -> None:
    """Those that none of these workers can do. They would wait for ever."""
    stranded = ready_jobs().filter(created_at__lt=Now() - timedelta(minutes=1))
    for abilities in workers_abilities:
        stranded = stranded.exclude(pk__in=_within(abilities))
    for job in stranded:
        cause = f"No worker has all of its languages: {', '.join(job.needs.split())}."
        ready_jobs().filter(pk=job.pk).update(status=Status.FAILED, failure=cause)


def hand_back(worker: str) -> None:
    """Queues at once what a worker was doing when it was stopped. That is no failed attempt."""
    Job.objects.filter(status=Status.RUNNING, worker=worker).update(
        status=Status.QUEUED, due_at=None, attempts=F("attempts") - 1
    )


def retry(jobs: QuerySet[Job]) -> bool:
    """Queues those that have failed again. False if none has."""
    transaction.on_commit(wake_a_worker)
    failed = jobs.filter(status=Status.FAILED)
    return bool(failed.update(status=Status.QUEUED, attempts=0, due_at=None))


def forget_old_jobs() -> None:
    Job.objects.filter(finished_at__lt=Now() - timedelta(days=1)).delete()
    HostFailure.objects.filter(at__lt=Now() - timedelta(days=30)).delete()
