"""Each bot's strength, by least squares on its leads at its tables, and how sure that is.

A decider's tables follow from it, so it must come out the same on every machine. It uses only
arithmetic that IEEE 754 fixes to the last bit: no numpy, no `**`, and `fsum` in place of `sum`.
"""

from collections import Counter, defaultdict
from math import fsum
from typing import NamedTuple

from callbreak_arena.league.season import Season, SetResults

_PASSES, _SWEEPS_A_PASS = 4, 5
# Until the results say otherwise, bots are taken to differ by half of one set's luck.
_FIRST_PULL = 4.0


class Strength(NamedTuple):
    """In points a match, with the field's mean as 0."""

    mean: float
    variance: float
    # The share of the mean that is the bot's own results. The rest is a pull toward 0.
    trust: float


class _Table(NamedTuple):
    bots: tuple[int, ...]
    sets: int
    # Each bot's mean lead over the table's mean.
    leads: list[float]
    # The sum of squares of the sets' leads about those means.
    scatter: float


def strengths(season: Season) -> dict[int, Strength]:
    """From every set, a decider's too. Bots with none are left out."""
    tables = _tables(season)
    seats: defaultdict[int, list[tuple[int, int, float]]] = defaultdict(list)
    for n, table in enumerate(tables):
        for bot, lead in zip(table.bots, table.leads, strict=True):
            seats[bot].append((n, table.sets, lead))
    if not seats:
        return {}
    weights = {
        bot: fsum(sets - sets / len(tables[n].bots) for n, sets, _ in own)
        for bot, own in seats.items()
    }
    means, pull = dict.fromkeys(seats, 0.0), _FIRST_PULL
    levels = [0.0] * len(tables)
    for _ in range(_PASSES):
        for bot in list(seats) * _SWEEPS_A_PASS:
            miss = fsum([sets * (lead + levels[n] - means[bot]) for n, sets, lead in seats[bot]])
            step = (miss - pull * means[bot]) / (weights[bot] + pull)
            means[bot] += step
            for n, _, _ in seats[bot]:
                levels[n] += step / len(tables[n].bots)
        # The pull toward the mean is the luck of a set, over the spread of the field.
        fitted = fsum(weight / (weight + pull) for weight in weights.values())
        luck = _luck(tables, means, levels, fitted)
        spread = (fsum(mean * mean for mean in means.values()) + luck / _FIRST_PULL) / (fitted + 1)
        pull = luck / spread
    return {
        bot: Strength(means[bot], luck / (weight + pull), weight / (weight + pull))
        for bot, weight in weights.items()
    }


def _luck(
    tables: list[_Table], means: dict[int, float], levels: list[float], fitted: float
) -> float:
    """The variance of one bot's result in one set. It is never 0."""
    squares = [table.scatter for table in tables]
    for table, level in zip(tables, levels, strict=True):
        for bot, lead in zip(table.bots, table.leads, strict=True):
            miss = lead + level - means[bot]
            squares.append(table.sets * miss * miss)
    freedom = sum(table.sets * (len(table.bots) - 1) for table in tables) - fitted
    return max(fsum(squares) / max(freedom, 1), 1e-6)


def _tables(season: Season) -> list[_Table]:
    """Sets of the same bots are taken together."""
    leads = defaultdict(list)
    for played in season.rounds:
        for sets in played.sets:
            for each in map(_leads, sets):
                leads[tuple(each)].append(list(each.values()))
    tables = []
    for bots, rows in sorted(leads.items()):
        means = [fsum(column) / len(rows) for column in zip(*rows, strict=True)]
        misses = [x - mean for row in rows for x, mean in zip(row, means, strict=True)]
        tables.append(_Table(bots, len(rows), means, fsum(x * x for x in misses)))
    return [table for table in tables if len(table.bots) > 1]


def _leads(matches: SetResults) -> dict[int, float]:
    """By bot, in the order of their ids. A gauntlet's three copies count as one bot."""
    seats = Counter(result.bot for result in matches[0])
    totals = dict.fromkeys(sorted(seats), 0)
    for match in matches:
        for result in match:
            totals[result.bot] += result.counted_total
    means = {bot: total / (10 * len(matches) * seats[bot]) for bot, total in totals.items()}
    level = fsum(means.values()) / len(means)
    return {bot: mean - level for bot, mean in means.items()}
