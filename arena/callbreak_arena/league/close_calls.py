"""What put one bot just ahead of another, where points did not."""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from callbreak_arena.league import decider, knockout
from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.season import Season
from callbreak_arena.league.standings import Standing, standings

Ground = Literal["score", "wins", "faults", "tie_break", "seed", "lot", "decider"]


class CloseCall(Struct, frozen=True):
    ground: Ground
    bot: int
    # The bot that came next.
    other: int


def at_table(season: Season, round_number: int, table: int) -> dict[int, CloseCall]:
    """By the bot that is ahead. Only a knockout's tables give places."""
    if not FORMATS[season.format].eliminates:
        return {}
    merits, found = knockout.merits_for_order(season, round_number, table), {}
    for bot, other in pairwise(knockout.table_order(season, round_number, table)):
        (points, score), (its_points, its_score) = merits[bot][0], merits[other][0]
        if points != its_points:
            continue
        ground: Ground = "lot"
        if score != its_score:
            ground = "score"
        elif merits[bot] != merits[other]:
            ground = "tie_break"
        elif season.entry[bot].seeding != season.entry[other].seeding:
            ground = "seed"
        found[bot] = CloseCall(ground, bot, other)
    return found


def for_going_on(season: Season, round_number: int, table: int) -> CloseCall | None:
    """For a table's last place in the next round."""
    order, going_on = FORMATS[season.format].table_ranking(season, round_number, table)
    last = order[going_on - 1] if len(order) > going_on else None
    return None if last is None else at_table(season, round_number, table).get(last)


def in_standings(ahead: Standing, behind: Standing) -> CloseCall | None:
    """For two rows that rank by their figures alone."""
    if ahead.points != behind.points:
        return None
    ground: Ground = "lot"
    if ahead.score != behind.score:
        ground = "score"
    elif ahead.wins != behind.wins:
        ground = "wins"
    elif ahead.faults != behind.faults:
        ground = "faults"
    return CloseCall(ground, ahead.bot, behind.bot)


def for_title(season: Season) -> CloseCall | None:
    """Of a season that is over. None also for a title that is shared."""
    rows = [row for row in standings(season) if row.rank]
    if len(rows) < 2 or rows[0].rank == rows[1].rank:
        return None
    if FORMATS[season.format].eliminates:
        had_final = len(season.rounds[-1].tables) == 1
        return at_table(season, len(season.rounds), 0).get(rows[0].bot) if had_final else None
    if decider.outcome(season) is None:
        return in_standings(*rows[:2])
    (bot, best), (other, second), *_ = decider.leaders(season).items()
    return CloseCall("lot" if best == second else "decider", bot, other)
