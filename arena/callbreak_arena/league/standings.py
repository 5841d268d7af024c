"""A season's table, from its results alone."""

from msgspec import Struct

from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.gauntlet import Margin, margins
from callbreak_arena.league.intervals import half_interval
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
    # In a gauntlet, one for each baseline that it has played.
    baselines: list[Margin] = []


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
    over = margins(season)
    return [_standing(rank, bot, tally[bot], over[bot]) for rank, bot in [*ranked, *left]]


def _standing(rank: int | None, bot: int, tally: Tally, over: list[Margin]) -> Standing:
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
        margin=round(half_interval(tally.sets) / 10, 2) if matches else None,
        baselines=over,
    )
