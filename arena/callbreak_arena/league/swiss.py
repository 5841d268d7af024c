"""Tables by standing, avoiding repeats."""

from callbreak_arena.league.scoring import tallies
from callbreak_arena.league.season import Season, Table
from callbreak_arena.league.tables import Meetings, seat_round

MIN_ROUNDS = 3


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
    tables = seat_round(order, meetings.met, meetings.house)
    tables.sort(key=lambda table: min(map(order.index, table)))
    return [[bots[n] for n in table] for table in tables]
