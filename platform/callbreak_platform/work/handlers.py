"""One handler for each kind of job. Each finishes its job as it stores the result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

from callbreak_arena.errors import InputError
from callbreak_arena.referee.play import Played, Player, play_match, play_set
from callbreak_arena.rules import FAULT_RULE, FaultRule
from callbreak_platform.bots.models import Version
from callbreak_platform.jobs import queue
from callbreak_platform.jobs.models import Job
from callbreak_platform.ladder.counting import count_set
from callbreak_platform.matches import actions
from callbreak_platform.matches.models import Entrant, MatchSet
from callbreak_platform.matches.results import recording
from callbreak_platform.seasons.checks import check_again, record_check
from callbreak_platform.seasons.rounds import advance
from callbreak_platform.workflows import trials

PlayerOf = Callable[[Version], Player]


def _set_of(job: Job) -> tuple[MatchSet, list[Entrant]]:
    entrants = list(Entrant.objects.filter(set__job=job).select_related("set", "version__bot"))
    if not entrants:
        raise queue.ClaimLostError  # It was withdrawn as soon as it was claimed.
    return entrants[0].set, entrants


@contextmanager
def _played_set(
    job: Job, player_of: PlayerOf, fault_rule: FaultRule = FAULT_RULE
) -> Iterator[tuple[MatchSet, list[Entrant]]]:
    match_set, entrants = _set_of(job)
    players = [player_of(entrant.version) for entrant in entrants]
    rules, limits = match_set.rules, match_set.limits
    played = play_set(players, rules, limits, match_set.seed, fault_rule=fault_rule)
    with recording(job, match_set, entrants, played):
        yield match_set, entrants


@contextmanager
def _played_match(job: Job, player_of: PlayerOf) -> Iterator[Played]:
    match_set, entrants = _set_of(job)
    players = [player_of(entrant.version) for entrant in entrants]
    played = play_match(players, match_set.rules, match_set.limits, match_set.seed)
    with recording(job, match_set, entrants, [played]):
        yield played


def play_ladder_set(job: Job, player_of: PlayerOf) -> None:
    with _played_set(job, player_of) as (match_set, entrants):
        count_set(match_set, entrants)


def play_challenge(job: Job, player_of: PlayerOf) -> None:
    with _played_set(job, player_of):
        pass  # It counts for nothing.


def play_season_set(job: Job, player_of: PlayerOf) -> None:
    season = _set_of(job)[0].fixture.round.season
    with _played_set(job, player_of, cast(FaultRule, season.fault_rule)):
        pass  # Standings are worked out from the stored seats.
    # The scheduler would do it too, but the workers would stand idle until its next turn.
    advance(season)


def play_season_check(job: Job, player_of: PlayerOf) -> None:
    check = _set_of(job)[0].entry_check
    with _played_match(job, player_of) as played:
        record_check(check, trials.trial_failure(played))
    check_again(check.version.bot)


def build_and_try(job: Job, player_of: PlayerOf) -> None:
    """One job, since a build stays on the machine that made it."""
    match_set, entrants = _set_of(job)
    version = entrants[0].version
    try:
        player_of(version)
    except InputError as error:
        with queue.finishing(job):
            trials.give_verdict(version, str(error))
            match_set.delete()  # No match was played, so there is none to show.
        return
    trials.mark_built(version)
    with _played_match(job, player_of) as played:
        trials.give_verdict(version, trials.trial_failure(played))
    check_again(version.bot)


HANDLERS: dict[str, Callable[[Job, PlayerOf], None]] = {
    actions.TRIAL.job_kind: build_and_try,
    actions.SEASON_CHECK.job_kind: play_season_check,
    actions.SEASON_SET.job_kind: play_season_set,
    actions.CHALLENGE.job_kind: play_challenge,
    actions.LADDER_SET.job_kind: play_ladder_set,
}
