"""Every two bots meet, no pair twice more than another, and all play in every round."""

from callbreak_arena.league.schedule import schedule
from callbreak_arena.league.season import Season, Table

# The shortest schedules of 2 to 20 entries, which follow no pattern.
_SMALL_FIELDS = (1, 1, 1, 9, 9, 6, 6, 4, 6, 9, 8, 7, 6, 5, 5, 8, 9, 8, 8)


def estimate_rounds(count: int, asked: int | None) -> int:
    """Near to `plan_rounds`, with no search.

    A bot meets three others in a round, and the search needs about 15% and two rounds more.
    """
    small = count - 2 < len(_SMALL_FIELDS)
    return max(_SMALL_FIELDS[count - 2] if small else round((count - 1) / 3 * 1.15) + 2, asked or 1)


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
