"""A season's table, from its results alone."""

from math import sqrt
from statistics import fmean, stdev

from msgspec import Struct

from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.scoring import UNIT, Tally, tallies
from callbreak_arena.league.season import Season
from callbreak_arena.rules import points


class Standing(Struct, frozen=True):
    # None for an entry that was withdrawn or disqualified.
    rank: int | None
    bot: int
    points: float
    score: float
    matches: int
    wins: int
    faults: int
    # Its score a match, and how far either way its true mean may lie, at 95%.
    mean: float | None = None
    margin: float | None = None


def standings(season: Season) -> list[Standing]:
    """Best first. Entries that nothing parts share a rank, and those that left come last."""
    tally = tallies(season, season.all_sets())
    stages = FORMATS[season.format].stages(season)
    merits = {
        entry.bot: (stages.get(entry.bot, ()), tally[entry.bot].merit)
        for entry in season.entries
        if entry.state == "playing"
    }
    order = sorted(merits, key=merits.__getitem__, reverse=True)
    ranks: dict[object, int] = {}
    ranked = [(ranks.setdefault(merits[bot], n), bot) for n, bot in enumerate(order, start=1)]
    left = [(None, entry.bot) for entry in season.entries if entry.bot not in merits]
    return [_standing(rank, bot, tally[bot]) for rank, bot in [*ranked, *left]]


def _standing(rank: int | None, bot: int, tally: Tally) -> Standing:
    matches = sum(map(len, tally.sets))
    return Standing(
        rank,
        bot,
        tally.points / UNIT,
        points(tally.score),
        matches,
        tally.wins,
        tally.faults,
        mean=round(points(tally.score) / matches, 2) if matches else None,
        margin=round(_margin(tally.sets) / 10, 2) if matches else None,
    )


def _margin(sets: list[list[int]]) -> float:
    """A set's four matches share their cards, so it is the sets that are independent samples.

    One set alone has no spread, so its matches stand in. They hold the luck of the cards too, which
    errs on the wide side.
    """
    samples = [fmean(totals) for totals in sets] if len(sets) > 1 else list(map(float, sets[0]))
    return _students_t(len(samples) - 1) * stdev(samples) / sqrt(len(samples))


def _students_t(freedom: int) -> float:
    """The two-sided 95% point. The formula is within 0.5% of it from five degrees of freedom."""
    exact = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
    return exact.get(freedom, 1.96 + 2.4 / freedom + 3 / freedom**2)
