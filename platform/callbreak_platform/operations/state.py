"""How the queue and the workers are doing. The staff page and the metrics both show this."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Avg, Count, F, Min
from django.utils import timezone

from callbreak_platform.matches.models import HostFailure, MatchSet, Seat, Worker
from callbreak_platform.matches.workers import live_workers

WINDOW = timedelta(minutes=15)
Status = MatchSet.Status


@dataclass(frozen=True)
class Queue:
    """The sets of one kind. What has happened is counted over the last WINDOW."""

    kind: str
    queued: int
    running: int
    failed: int
    finished: int
    oldest_wait_seconds: float
    mean_wait_seconds: float


@dataclass(frozen=True)
class State:
    queues: list[Queue]
    workers: list[Worker]
    host_failures: int
    bot_faults: dict[str, int]


def current_state() -> State:
    since = timezone.now() - WINDOW
    faults = Seat.objects.filter(match__set__finished_at__gt=since).exclude(fault="")
    return State(
        queues=[_queue(kind) for kind in MatchSet.Kind.values],
        workers=list(live_workers()),
        host_failures=HostFailure.objects.filter(at__gt=since).count(),
        bot_faults=dict(faults.values_list("fault").annotate(Count("pk")).order_by("fault")),
    )


def _queue(kind: str) -> Queue:
    now, sets = timezone.now(), MatchSet.objects.filter(kind=kind)
    unfinished = sets.filter(status__in=[Status.QUEUED, Status.RUNNING, Status.FAILED])
    counts = dict(unfinished.values_list("status").annotate(Count("pk")))
    waiting = sets.filter(status=Status.QUEUED, paused=False).aggregate(since=Min("created_at"))
    ended = sets.filter(finished_at__gt=now - WINDOW).aggregate(
        count=Count("pk"), wait=Avg(F("started_at") - F("created_at"))
    )
    return Queue(
        kind,
        queued=counts.get(Status.QUEUED, 0),
        running=counts.get(Status.RUNNING, 0),
        failed=counts.get(Status.FAILED, 0),
        finished=ended["count"],
        oldest_wait_seconds=(now - (waiting["since"] or now)).total_seconds(),
        mean_wait_seconds=(ended["wait"] or timedelta()).total_seconds(),
    )
