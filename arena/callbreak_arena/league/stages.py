"""Who goes on: from one season to another, from groups to a knockout, and between divisions.

A *whole* season is one that is split. It plays nothing itself. Its *parts* are seasons too.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from callbreak_arena.dealing import derive_seed
from callbreak_arena.league.season import Season, SeededEntry
from callbreak_arena.league.standings import Standing

SMALLEST_PART = 2
Count = Annotated[int, Meta(ge=0, le=2000)]


class Split(Struct, frozen=True):
    """It has groups or divisions, not both."""

    groups: Count = 0
    from_each_group: Count = 0
    divisions: Count = 0
    promoted: Count = 0


class EarlierResults(Struct, frozen=True):
    """The earlier results that decided a season's entries, as they stood at that moment."""

    name: str
    seed_hash: str
    # Bots, best first: the top of one season, the top of each group, or all of each division.
    orders: list[list[int]]
    # How many were taken from each. None for divisions.
    top: Count | None
    # The state of each entry that had left it. A later disqualification changes nothing here.
    out: dict[int, str]
    # Bots that qualified, but withdrew or could not play. Their places went to the next best.
    passed_over: list[int] = []


def part_seed(master_seed: str, number: int) -> str:
    """The whole's hash commits to it, and publishing it gives away no other part's seed."""
    return derive_seed(master_seed, f"part {number}")


def finishing_order(season: Season, standings: Sequence[Standing]) -> list[int]:
    """Those with a rank, best first. Equal ranks go by lot."""
    ranks = {row.bot: row.rank for row in standings if row.rank}
    return sorted(ranks, key=lambda bot: (ranks[bot], season.lot(bot)))


def as_it_stood(season: Season, out: Mapping[int, str]) -> Season:
    """Undoes what was done to entries after the season's end, unless it is in `out`."""

    def then(entry: SeededEntry) -> SeededEntry:
        end = len(season.rounds)
        if entry.bot not in out and entry.plays_after(end):
            return SeededEntry(entry.bot, entry.seeding)
        if out.get(entry.bot) == "withdrawn" and (entry.disqualified_in_round or 0) > end:
            return replace(entry, state="withdrawn", disqualified_in_round=None)
        return entry

    return replace(season, entries=[then(entry) for entry in season.entries])


def first_parts(
    whole: Season, split: Split, before: EarlierResults | None
) -> list[list[SeededEntry]]:
    """The entries of each group or division. A small field has fewer than were asked for."""
    bots = sorted(whole.entry, key=lambda bot: (whole.entry[bot].seeding, whole.lot(bot)))
    count = max(min(split.groups or split.divisions, len(bots) // SMALLEST_PART), 1)
    if split.groups:
        parts = _snake(bots, count)
    elif before:
        parts = _moved(bots, split, before.orders)
    else:
        parts = [bots[len(bots) * n // count : len(bots) * (n + 1) // count] for n in range(count)]
    return [[SeededEntry(bot, whole.entry[bot].seeding) for bot in part] for part in parts]


def _snake(bots: list[int], count: int) -> list[list[int]]:
    """With three groups the seeds go to A, B, C, C, B, A, A, and so on."""
    turns = [*range(count), *reversed(range(count))]
    return [
        [bot for place, bot in enumerate(bots) if turns[place % len(turns)] == group]
        for group in range(count)
    ]


def moves(orders: Sequence[Sequence[int]], promoted: int) -> dict[int, int]:
    """-1 for each bot that goes up a division, and 1 for each that goes down."""
    moved: dict[int, int] = {}
    for upper, lower in pairwise(orders):
        count = min(promoted, len(upper) // 2, len(lower) // 2)
        moved |= dict.fromkeys(upper[len(upper) - count :], 1) | dict.fromkeys(lower[:count], -1)
    return moved


def _moved(bots: list[int], split: Split, orders: list[list[int]]) -> list[list[int]]:
    moved, entered = moves(orders, split.promoted), set(bots)
    divisions: list[list[int]] = [[] for _ in range(min(split.divisions, len(orders) + 1))]
    for number, order in enumerate(orders):
        for bot in filter(entered.__contains__, order):
            divisions[min(number + moved.get(bot, 0), len(divisions) - 1)].append(bot)
    known = {bot for order in orders for bot in order}
    divisions[-1] += [bot for bot in bots if bot not in known]
    return _filled_up(divisions)


def _filled_up(divisions: list[list[int]]) -> list[list[int]]:
    """A division that is too small takes the best from below. The last joins the one above."""
    filled: list[list[int]] = [[]]
    for division in filter(None, divisions):
        short = max(SMALLEST_PART - len(filled[-1]), 0) if filled[-1] else len(division)
        filled[-1] += division[:short]
        if division[short:]:
            filled.append(division[short:])
    if len(filled) > 1 and len(filled[-1]) < SMALLEST_PART:
        last = filled.pop()
        filled[-1] += last
    return filled


def knockout_entries(orders: Sequence[Sequence[int]]) -> list[SeededEntry]:
    """The groups' winners share the first seed, their runners-up the second, and so on."""
    return [SeededEntry(bot, place) for order in orders for place, bot in enumerate(order, start=1)]


def overall(split: Split, parts: Sequence[Sequence[Standing]], knockout: bool) -> list[Standing]:
    """A whole's standings, with each entry's figures from the last part that it has played.

    Divisions rank from the top down. A knockout, which is the last part, ranks before the groups.
    """
    latest: dict[int, tuple[int, Standing]] = {}
    for number, rows in enumerate(parts):
        level = number if split.divisions else -(knockout and number == len(parts) - 1)
        latest |= {row.bot: (level, row) for row in rows if row.matches or row.bot not in latest}
    ranked = [(level, row.rank, row) for level, row in latest.values() if row.rank]
    ranks: dict[tuple[int, int], int] = {}
    return [
        replace(row, rank=ranks.setdefault((level, rank), place))
        for place, (level, rank, row) in enumerate(sorted(ranked, key=lambda x: x[:2]), start=1)
    ] + [row for _, row in latest.values() if not row.rank]
