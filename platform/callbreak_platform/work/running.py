"""What a worker does with a job that it has claimed."""

import logging

from callbreak_platform.bots.builds import program_of
from callbreak_platform.jobs import queue
from callbreak_platform.jobs.models import Job
from callbreak_platform.jobs.slots import GaveWayError, holding
from callbreak_platform.runs.actions import COMPARISON_JOB, RUN_JOB
from callbreak_platform.work.handlers import HANDLERS
from callbreak_platform.work.playing import PlayerOf

# A slot and its bots get a third as much of a busy core as the web server or a live table. Much
# less would blame bots, because 1% of their wait for a core counts as sleep.
SLOT_NICENESS = 5

logger = logging.getLogger(__name__)


def work_on(job: Job, player_of: PlayerOf = program_of) -> None:
    """Ends with the job finished, queued again or set aside. A host's failure blames no bot."""
    try:
        with holding(job) as slot:
            HANDLERS[job.kind](slot, player_of)
    except GaveWayError:
        logger.info("%s: it gave way to others, and is queued again", job)
    except queue.ClaimLostError:
        # Authors stop and replace these all day.
        level = logging.INFO if job.kind in (RUN_JOB, COMPARISON_JOB) else logging.WARNING
        logger.log(level, "%s: it ended after its claim was lost, so its result is dropped", job)
    except Exception as error:
        logger.exception("%s: the host failed", job)
        queue.give_up_attempt(job, f"{type(error).__name__}: {error}")
    else:
        logger.info("%s: finished", job)
