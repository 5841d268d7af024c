"""Every two bots meet, no pair twice more than another, and all play in every round."""

from callbreak_arena.league.schedule import schedule
from callbreak_arena.league.season import Season, Table


def plan_rounds(count: int, asked: int | None) -> int:
    """The rounds asked for, and as many more as it takes for all to meet evenly."""
    return len(schedule(count, asked or 1))


def next_tables(season: Season) -> list[Table]:
    """The seat of an entry that has left goes to a house bot."""
    done = len(season.rounds)
    if done >= season.planned_rounds:
        return []
    bots = sorted((entry.bot for entry in season.entries), key=season.lot)
    still_in = {entry.bot for entry in season.still_in()}
    planned = schedule(len(bots), season.planned_rounds)[done]
    tables = [[bots[n] for n in table if bots[n] in still_in] for table in planned]
    return [table for table in tables if table]
