"""Tables by standing, avoiding repeats."""

from itertools import combinations

from callbreak_arena.league.dice import Dice
from callbreak_arena.league.fresh_tables import MAX_FIELD, draw_closer, fresh_round
from callbreak_arena.league.scoring import tallies
from callbreak_arena.league.season import Season, Table
from callbreak_arena.league.tables import Meetings, seat_round

MIN_ROUNDS = 3
# How many places a bot may be moved from its standing, in the search for a round with no repeat.
MAX_LEEWAY = 24


def plan_rounds(count: int, asked: int | None) -> int:
    """By default, as many as it takes to halve the field down to one."""
    return asked or max((count - 1).bit_length(), MIN_ROUNDS)


def next_tables(season: Season) -> list[Table]:
    if len(season.rounds) >= season.planned_rounds:
        return []
    tally = tallies(season, season.all_sets())
    bots = sorted((entry.bot for entry in season.entries), key=season.lot)
    number = {bot: n for n, bot in enumerate(bots)}
    meetings = Meetings(len(bots))
    for played in season.rounds:
        meetings.add([[number[bot] for bot in table] for table in played.tables])
    order = sorted(number[entry.bot] for entry in season.still_in())
    order.sort(key=lambda n: tally[bots[n]].merit, reverse=True)
    tables = _with_fewest_repeats(order, meetings)
    if season.schedule_rule >= 2 and season.rounds and len(order) <= MAX_FIELD:
        if _repeats(tables, meetings):
            tables = fresh_round(order, meetings) or tables
        draw_closer(tables, order, meetings)
    tables.sort(key=lambda table: min(map(order.index, table)))
    return [[bots[n] for n in table] for table in tables]


def _repeats(tables: list[Table], meetings: Meetings) -> int:
    return sum(meetings.met[a][b] for table in tables for a, b in combinations(table, 2))


def _with_fewest_repeats(order: list[int], meetings: Meetings) -> list[Table]:
    """Tries the standings as they are, then shaken more and more, until no pair meets again."""
    rng, tries = Dice(0), []
    for leeway in range(MAX_LEEWAY + 1):
        places = {bot: place + leeway * rng.random() for place, bot in enumerate(order)}
        tables = seat_round(sorted(order, key=places.__getitem__), meetings.met, meetings.house)
        repeats = _repeats(tables, meetings)
        if not repeats:
            return tables
        tries.append((repeats, leeway, tables))
    return min(tries)[2]
