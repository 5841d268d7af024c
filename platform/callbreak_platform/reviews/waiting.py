"""About how long reviews will wait for their share of the workers."""

import math
from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db.models.functions import Now

from callbreak_platform.jobs.models import Job
from callbreak_platform.jobs.queue import ready_jobs
from callbreak_platform.jobs.shares import Shares
from callbreak_platform.jobs.workers import live_slots
from callbreak_platform.reviews.models import Review

# How long a job takes is the mean of the latest few in its lane. With none, it is this.
USUAL_SECONDS = 1.0
LATEST = 20
LATELY = timedelta(minutes=10)


def seconds_to_wait(reviews: Iterable[Review]) -> int | None:
    """Until the last of them is done. None while no worker is running."""
    if not (jobs := [each.job_id for each in reviews if each.job_id and each.is_waiting]):
        return 0
    if not (slots := live_slots()):
        return None
    shares = Shares(ready_jobs())
    running = list(Job.objects.filter(status=Job.Status.RUNNING).values_list("lane", flat=True))
    others = {*running, *ready_jobs().values_list("lane", flat=True).distinct()} - {Job.Lane.REVIEW}
    seconds = _seconds_each(Job.Lane.REVIEW)
    if not (place := _last_place(shares, jobs)):
        return math.ceil(seconds)
    weight = shares.weight(Job.Lane.REVIEW)
    own_slots = slots * weight / (weight + sum(map(shares.weight, others)))
    # Slots that nobody else wants are the reviews' too.
    wanted = len(running) + ready_jobs().exclude(lane=Job.Lane.REVIEW).count()
    own_slots = max(own_slots, slots - wanted)
    until_a_slot = min(map(_seconds_each, set(running))) / slots if len(running) >= slots else 0
    return math.ceil(until_a_slot + (place - 1) * seconds / own_slots + seconds)


def _last_place(shares: Shares, jobs: Collection[int]) -> int:
    """Among the queued reviews, from 1. It is 0 if none of these is queued."""
    queued = Job.objects.filter(status=Job.Status.QUEUED, lane=Job.Lane.REVIEW)
    own = list(queued.filter(pk__in=jobs).values_list("pk", flat=True))
    places = {job.id: n for n, job in enumerate(shares.in_order(Job.Lane.REVIEW), start=1)}
    if all(job in places for job in own):
        return max((places[job] for job in own), default=0)
    return queued.count()


def _seconds_each(lane: str) -> float:
    done = Job.objects.filter(lane=lane, status=Job.Status.FINISHED, finished_at__gt=Now() - LATELY)
    times = done.order_by("-finished_at").values_list("started_at", "finished_at")[:LATEST]
    took = [(end - start).total_seconds() for start, end in times if start and end]
    return sum(took) / len(took) if took else USUAL_SECONDS
