"""After the last round, the leaders play on until one is clearly ahead, or up to a cap.

It is played in *legs*. Each is one more round, with one table.
"""

from collections.abc import Callable, Iterable
from math import sqrt
from typing import Literal

from msgspec import Struct

from callbreak_arena.league.season import Season, Table
from callbreak_arena.league.strengths import Strength, strengths

DEFAULT_CAP, MAX_CAP = 100, 400
# Both are in standard errors: the lead that is clear, and the benefit of the doubt for a seat.
CLEAR_LEAD, DOUBT = 2.5, 2.5


class Outcome(Struct, frozen=True):
    """How a decider ended. What is done to its entries later does not change this."""

    # `alone`: all the others had left.
    ending: Literal["clear", "cap", "alone"]
    sets: int
    winner: int | None


def after(rounds: Callable[[Season], list[Table]]) -> Callable[[Season], list[Table]]:
    """A format's own rounds, and then the legs."""
    return lambda season: rounds(season) or next_leg(season)


def next_leg(season: Season) -> list[Table]:
    """The leader, and the three that could most easily be better. There is always a first leg."""
    if not season.is_leg(len(season.rounds) + 1):
        return []
    known, bots = _ranked(season, (entry.bot for entry in season.still_in()))
    if _ending(season, known, bots):
        return []
    rivals = sorted(bots[1:], key=lambda bot: -known[bot].mean - DOUBT * sqrt(known[bot].variance))
    return [[bots[0], *rivals[:3]]]


def outcome(season: Season) -> Outcome | None:
    """None until it is over."""
    if not season.is_leg(len(season.rounds)):
        return None
    known, bots = _ranked(season, (entry.bot for entry in season.still_in()))
    ending = _ending(season, known, bots)
    return Outcome(ending, _sets_played(season), next(iter(bots), None)) if ending else None


def champion(season: Season) -> dict[int, tuple[int, ...]]:
    """What ranks one entry before the rest. If the winner is taken out, it is the next best."""
    return dict.fromkeys(list(leaders(season))[:1], (1,)) if outcome(season) else {}


def leaders(season: Season) -> dict[int, float]:
    """The strength of each entry that is still in, best first."""
    known, bots = _ranked(season, (each.bot for each in season.entries if each.state == "playing"))
    return {bot: known[bot].mean for bot in bots}


def _ranked(season: Season, bots: Iterable[int]) -> tuple[dict[int, Strength], list[int]]:
    known = strengths(season)
    played = filter(known.__contains__, bots)
    return known, sorted(played, key=lambda bot: (-known[bot].mean, season.lot(bot)))


def _sets_played(season: Season) -> int:
    return sum(len(leg.sets[0]) for leg in season.rounds[season.planned_rounds :])


def _ending(
    season: Season, known: dict[int, Strength], bots: list[int]
) -> Literal["clear", "cap", "alone"] | None:
    if len(bots) < 2:
        return "alone"
    leader, played = known[bots[0]], _sets_played(season)
    if played and all(_is_clear(leader, known[bot]) for bot in bots[1:]):
        return "clear"
    return "cap" if played >= season.decider_sets else None


def _is_clear(leader: Strength, rival: Strength) -> bool:
    return leader.mean - rival.mean > CLEAR_LEAD * sqrt(leader.variance + rival.variance)
