"""Whether the site can take an upload and play it."""

from django.core.cache import cache
from django.core.files.storage import default_storage

from callbreak_platform.jobs.workers import live_workers, site_abilities
from callbreak_platform.outages import OUTAGES
from callbreak_platform.storage import MARKER

_SCHEDULER = "scheduler-is-alive"


def report_scheduler_alive() -> None:
    cache.set(_SCHEDULER, True, timeout=30)


def scheduler_is_alive() -> bool:
    return bool(cache.get(_SCHEDULER))


def idle_part() -> str | None:
    """Which of the parts that play matches is not at work, if any."""
    if not live_workers().exists():
        return "No worker is running, or none can reach Redis."
    if not scheduler_is_alive():
        return "The scheduler is not running."
    return None


def health_problem() -> str | None:
    try:
        if not default_storage.exists(MARKER):
            return f"The storage has no {MARKER}, so the site's files have gone or been moved."
        return idle_part() or site_abilities().problem
    except OUTAGES:
        return "The database or the storage does not answer."
