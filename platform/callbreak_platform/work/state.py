"""How the queue and the workers are doing. The staff page and the metrics both show this."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from statistics import fmean

from django.utils import timezone

from callbreak_platform.accounts.models import Team
from callbreak_platform.jobs.models import HostFailure, Job, Worker
from callbreak_platform.jobs.workers import live_workers
from callbreak_platform.matches.models import MatchSet, Seat

WINDOW = timedelta(minutes=15)
MAX_TEAMS = 20
Status = Job.Status


@dataclass(frozen=True)
class Queue:
    """The jobs of one lane. What has happened is counted over the last WINDOW."""

    lane: str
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
    # Each query has one condition, so that any database takes the index that suits it.
    since = timezone.now() - WINDOW
    ended = Job.objects.filter(finished_at__gt=since)
    unfinished = Job.objects.filter(status__in=Job.UNFINISHED)
    fields = ("lane", "status", "paused", "created_at", "started_at")
    jobs = [*ended.only(*fields), *unfinished.only(*fields)]
    faults = Seat.objects.filter(
        match__set__in=MatchSet.objects.filter(finished_at__gt=since)
    ).values_list("fault", flat=True)
    return State(
        queues=[
            _queue(lane, [each for each in jobs if each.lane == lane]) for lane in Job.Lane.values
        ],
        workers=list(live_workers()),
        host_failures=HostFailure.objects.filter(at__gt=since).count(),
        bot_faults=dict(Counter(filter(None, faults))),
    )


def _queue(lane: str, jobs: list[Job]) -> Queue:
    def waits(status: str) -> list[float]:
        """From when each was queued until it started, or until now."""
        chosen = (each for each in jobs if each.status == status and not each.paused)
        return [((each.started_at or now) - each.created_at).total_seconds() for each in chosen]

    now, counts = timezone.now(), Counter(each.status for each in jobs)
    return Queue(
        lane,
        queued=counts[Status.QUEUED],
        running=counts[Status.RUNNING],
        failed=counts[Status.FAILED],
        finished=counts[Status.FINISHED],
        oldest_wait_seconds=max(waits(Status.QUEUED), default=0),
        mean_wait_seconds=fmean(waits(Status.FINISHED) or [0]),
    )


@dataclass(frozen=True)
class TeamUse:
    team: Team
    seconds: float
    waiting: int


def heaviest_teams() -> list[TeamUse]:
    """By their seconds in the jobs of the last WINDOW, and then by their jobs in the queue."""
    seconds: Counter[int] = Counter()
    waiting: Counter[int] = Counter()
    ended = Job.objects.filter(finished_at__gt=timezone.now() - WINDOW)
    for jobs in (ended, Job.objects.filter(status__in=Job.UNFINISHED)):
        for status, teams, charged in jobs.values_list("status", "teams", "seconds"):
            seconds.update({int(team): each for team, each in charged.items()})
            waiting.update(teams if status != Status.FINISHED else [])
    order = sorted(seconds.keys() | waiting.keys(), key=lambda pk: (-seconds[pk], -waiting[pk]))
    teams = Team.objects.prefetch_related("members").in_bulk(order[:MAX_TEAMS])
    return [TeamUse(teams[pk], seconds[pk], waiting[pk]) for pk in order if pk in teams]
