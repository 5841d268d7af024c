"""The board beside the table. It always has the figures that decide what is being played for."""

from collections.abc import Collection, Iterable
from typing import Any

from callbreak_arena.league import decider, gauntlet, knockout
from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.scoring import UNIT, Tally, tallies
from callbreak_arena.league.season import Season, SetResults
from callbreak_arena.rules import points

Json = dict[str, Any]

BOARD_ROWS = 8


def board_so_far(season: Season, table: int, set_number: int, seated: Collection[int]) -> Json:
    """The last of the season's rounds holds only the matches that have been watched."""
    latest, regular = season.rounds[-1], season.sets_per_table
    if season.is_leg(len(season.rounds)):
        return _board("decider", _by_strength(season), seated)
    if gauntlet.ranks_by_margin(season):
        return _board("margins", _by_margin(season), seated)
    if not FORMATS[season.format].eliminates:
        bots = [entry.bot for entry in season.entries if entry.state == "playing"]
        tally = _tallies(season, season.all_sets())
        return _board("standings", _ranked({bot: tally[bot].merit for bot in bots}, tally), seated)
    is_tie_break, sets = set_number > regular, latest.sets[table]
    tally = _tallies(season, [sets[set_number - 1]] if is_tie_break else sets[:regular])
    merits = {bot: tally[bot].merit[:2] for bot in latest.tables[table]}
    return _board("tie_break" if is_tie_break else "table", _ranked(merits, tally), seated)


def deciding_board(season: Season) -> Json | None:
    """Between shows: that of a gauntlet, a decider or a knockout's final, if there is one yet."""
    number = len(season.rounds)
    if number and gauntlet.ranks_by_margin(season):
        return _board("margins", _by_margin(season))
    if season.is_leg(number):
        return _board("decider", _by_strength(season))
    if not (FORMATS[season.format].eliminates and number and len(season.rounds[-1].tables) == 1):
        return None
    tally = _tallies(season, season.rounds[-1].sets[0][: season.sets_per_table])
    order = knockout.table_order(season, number, 0)
    return _board("final", [_row(bot, n, tally[bot]) for n, bot in enumerate(order, start=1)])


def _by_strength(season: Season) -> list[Json]:
    tally = _tallies(season, season.rounds[-1].sets[0])
    return [
        _row(bot, rank, tally[bot]) | {"strength": round(strength, 2)}
        for rank, (bot, strength) in enumerate(decider.leaders(season).items(), start=1)
    ]


def _by_margin(season: Season) -> list[Json]:
    tally, leads = _tallies(season, season.all_sets()), gauntlet.total_leads(season)
    matches = {
        e.bot: sum(map(len, tally[e.bot].sets)) for e in season.entries if e.state == "playing"
    }
    means = {bot: leads[bot][0] / (10 * gauntlet.COPIES * n) for bot, n in matches.items() if n}
    merits = {bot: (bot in means, means.get(bot), tally[bot].merit) for bot in matches}
    return [row | {"margin": round(means.get(row["bot"], 0), 2)} for row in _ranked(merits, tally)]


def _tallies(season: Season, sets: Iterable[SetResults]) -> dict[int, Tally]:
    return tallies(season, filter(None, sets))


def _ranked(merits: dict[int, Any], tally: dict[int, Tally]) -> list[Json]:
    ranks: dict[object, int] = {}
    order = enumerate(sorted(merits, key=merits.__getitem__, reverse=True), start=1)
    return [_row(bot, ranks.setdefault(merits[bot], n), tally[bot]) for n, bot in order]


def _row(bot: int, rank: int, tally: Tally) -> Json:
    figures = {"points": round(tally.points / UNIT, 2), "score": points(tally.score)}
    return {"bot": bot, "rank": rank} | figures


def _board(kind: str, rows: list[Json], seated: Collection[int] = ()) -> Json:
    """The leaders, and whoever is at the table."""
    others = [row["bot"] for row in rows if row["bot"] not in seated]
    wanted = {*seated, *others[: BOARD_ROWS - (len(rows) - len(others))]}
    return {"board_kind": kind, "board": [row for row in rows if row["bot"] in wanted]}
