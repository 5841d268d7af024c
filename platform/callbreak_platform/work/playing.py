"""What a worker does with a job that it has claimed."""

import logging
from typing import cast

from callbreak_arena.errors import InputError
from callbreak_arena.referee.play import play_match, play_set
from callbreak_arena.rules import FAULT_RULE, FaultRule
from callbreak_platform.workflows import trials
from callbreak_platform.bots.builds import program_of
from callbreak_platform.bots.models import Version
from callbreak_platform.ladder.counting import count_set
from callbreak_platform.jobs import queue
from callbreak_platform.matches.models import Entrant, MatchSet
from callbreak_platform.matches.results import recording
from callbreak_platform.seasons.checks import check_again, record_check
from callbreak_platform.seasons.models import EntryCheck
from callbreak_platform.seasons.rounds import advance

logger = logging.getLogger(__name__)


def work_on(job: MatchSet) -> None:
    """Ends with the job finished, queued again or set aside. A host's failure blames no bot."""
    what = queue.describe(job)
    try:
        with queue.lease_kept(job):
            entrants = list(job.entrants.select_related("version__bot"))
            if not entrants:
                raise queue.ClaimLostError  # It was withdrawn as soon as it was claimed.
            if job.kind != MatchSet.Kind.TRIAL:
                _play_set(job, entrants)
            elif check := EntryCheck.objects.filter(set=job).first():
                _play_check(job, entrants, check)
            else:
                _play_trial(job, entrants)
    except queue.ClaimLostError:
        logger.warning("%s: it ended after its claim was lost, so its result is dropped", what)
    except Exception as error:
        logger.exception("%s: the host failed", what)
        queue.give_up_attempt(job, f"{type(error).__name__}: {error}")
    else:
        logger.info("%s: finished", what)


def _play_set(job: MatchSet, entrants: list[Entrant]) -> None:
    bots = [program_of(entrant.version) for entrant in entrants]
    in_season = job.kind == MatchSet.Kind.SEASON
    fault_rule = cast(FaultRule, job.fixture.round.season.fault_rule) if in_season else FAULT_RULE
    played = play_set(bots, job.rules, job.limits, job.seed, fault_rule=fault_rule)
    with recording(job, entrants, played):
        if job.kind == MatchSet.Kind.LADDER:
            count_set(job, entrants)
    if in_season:
        # The scheduler would do it too, but the workers would stand idle until its next turn.
        advance(job.fixture.round.season)


def _play_check(job: MatchSet, entrants: list[Entrant], check: EntryCheck) -> None:
    bots = [program_of(entrant.version) for entrant in entrants]
    played = play_match(bots, job.rules, job.limits, job.seed)
    with recording(job, entrants, [played]):
        record_check(check, trials.trial_failure(played))
    check_again(entrants[0].version.bot)


def _play_trial(job: MatchSet, entrants: list[Entrant]) -> None:
    version = entrants[0].version
    try:
        program = program_of(version)
    except InputError as error:
        _reject_unbuilt(job, version, str(error))
        return
    trials.mark_built(version)
    bots = [program, *(program_of(entrant.version) for entrant in entrants[1:])]
    played = play_match(bots, job.rules, job.limits, job.seed)
    with recording(job, entrants, [played]):
        trials.give_verdict(version, trials.trial_failure(played))
    check_again(version.bot)


def _reject_unbuilt(job: MatchSet, version: Version, cause: str) -> None:
    with queue.finishing(job):
        trials.give_verdict(version, cause)
        job.delete()  # No match was played, so there is none to show.
