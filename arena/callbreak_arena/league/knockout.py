"""The best two of each table go on, until one table is left."""

from collections.abc import Iterable

from callbreak_arena.league.scoring import tallies
from callbreak_arena.league.season import Season, Table

GOING_ON = 2
MAX_TIE_BREAK_SETS = 3


def table_counts(count: int) -> list[int]:
    """How many tables each round has, down to the final."""
    tables = -(-count // 4)
    return [tables] if tables <= 1 else [tables, *table_counts(GOING_ON * tables)]


def plan_rounds(count: int, asked: int | None) -> int:
    return len(table_counts(count))


def next_tables(season: Season) -> list[Table]:
    """Seeded afresh each round, in a snake, so that the top seeds meet last."""
    field = due_to_play(season)
    if len(field) < 2:
        return []
    seeds = _by_seeding(season, field)
    tables: list[Table] = [[] for _ in range(table_counts(len(seeds))[0])]
    for start in range(0, len(seeds), len(tables)):
        row = seeds[start : start + len(tables)]
        # A short last row fills from the far end, which leaves the house bots to the top seeds.
        backwards = start // len(tables) % 2 == 1 or len(row) < len(tables)
        for table, bot in zip(reversed(tables) if backwards else tables, row, strict=False):
            table.append(bot)
    return tables


def due_to_play(season: Season) -> list[int]:
    if not season.rounds:
        return [entry.bot for entry in season.still_in()]
    latest, tables = len(season.rounds), range(len(season.rounds[-1].tables))
    field = [bot for n in tables for bot in table_order(season, latest, n)[:GOING_ON]]
    return field if len(tables) > 1 and len(field) > 1 else []  # The final sends nobody on.


def table_ranking(season: Season, round_number: int, table: int) -> tuple[list[int], int]:
    """The table's order, and how many of its best go on. In the final, that is the champion."""
    is_final = len(season.rounds[round_number - 1].tables) == 1
    return table_order(season, round_number, table), 1 if is_final else GOING_ON


def table_order(season: Season, round_number: int, table: int) -> list[int]:
    """Best first: by the table's sets, then each tie-break set, then seeding, then lot."""
    merits = merits_for_order(season, round_number, table)
    return sorted(_by_seeding(season, merits), key=merits.__getitem__, reverse=True)


def merits_for_order(
    season: Season, round_number: int, table: int
) -> dict[int, list[tuple[int, ...]]]:
    """Each bot's points and score in the table's sets, and then in each tie-break set."""
    # A later disqualification sends nobody else on, but it does change the order of the final.
    is_final = len(season.rounds[round_number - 1].tables) == 1
    return _merits(season, round_number, table, as_it_ended=not is_final)


def needs_tie_break(season: Season, table: int) -> bool:
    """Whether a table of the latest round is tied for going on or, in the final, for the title."""
    latest = season.rounds[-1]
    if len(latest.sets[table]) >= season.sets_per_table + MAX_TIE_BREAK_SETS:
        return False
    merits = sorted(_merits(season, len(season.rounds), table).values(), reverse=True)
    cut = 1 if len(latest.tables) == 1 else GOING_ON
    return len(merits) > cut and merits[cut - 1] == merits[cut]


def _merits(
    season: Season, round_number: int, table: int, *, as_it_ended: bool = True
) -> dict[int, list[tuple[int, ...]]]:
    played, regular = season.rounds[round_number - 1], season.sets_per_table
    sets = played.sets[table]
    parts = [
        tallies(season, part, as_of_round=round_number if as_it_ended else None)
        for part in (sets[:regular], *([each] for each in sets[regular:]))
    ]
    return {
        bot: [(part[bot].points, part[bot].score) for part in parts]
        for bot in played.tables[table]
        if season.entry[bot].plays_after(round_number if as_it_ended else round_number + 1)
    }


def _by_seeding(season: Season, bots: Iterable[int]) -> list[int]:
    return sorted(bots, key=lambda bot: (season.entry[bot].seeding, season.lot(bot)))


def stages(season: Season) -> dict[int, tuple[int, int]]:
    """How far each entry got: the last round that it played, and how high it came at its table."""
    return {
        bot: (round_number, -place)
        for round_number, played in enumerate(season.rounds, start=1)
        for table in range(len(played.tables))
        for place, bot in enumerate(table_order(season, round_number, table))
    }
