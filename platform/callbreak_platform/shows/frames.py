"""What the audience is told at one step. It is built from a list of what may be told.

It has no card that is still in a hand, no seed, no id of a set or match, and no count that
includes tie-breaks. Bots are ids, which get their names when the frame is read.
"""

from typing import Any

from callbreak_arena.league.scoring import UNIT, tallies
from callbreak_arena.league.season import SetResults
from callbreak_arena.rules import points
from callbreak_platform.matches.models import Seat
from callbreak_platform.seasons.results import as_values
from callbreak_platform.shows.programme import Beat, Programme

Json = dict[str, Any]

BOARD_ROWS = 8
_OF_A_TURN = ("seat", "call", "card", "winner", "made", "broken", "stand_in")


def frame_at(programme: Programme, step: int, earlier: Json | None = None) -> Json:
    place, beat = programme.at(step)
    billed, season = programme.matches[place], programme.round.season
    seats = list(Seat.objects.filter(match=billed.match))
    is_over = beat.scene in ("result", "verdict", "wait")
    regular = as_values(season, []).sets_in(programme.round.number)
    frame: Json = {
        "scene": beat.scene,
        "table": billed.table + 1,
        "tables": len(programme.round.tables),
        "tie_break": max(billed.set - regular, 0),
        "seats": [seat.bot_id for seat in seats],
        "direction": season.rules.direction,
        "counted": [place, is_over],
    }
    sets_before, sets = (0, 1) if frame["tie_break"] else (billed.set - 1, regular)
    frame |= {"match": 4 * sets_before + billed.number + 1, "matches": 4 * sets}
    # A large season's standings take seconds, and they move only between matches.
    kept = earlier["board"] if earlier and earlier["counted"] == frame["counted"] else None
    frame["board"] = kept or _board(programme, place, is_over, frame["seats"])
    if beat.deal:
        frame["deal"] = _deal(programme.story(place), beat) | {"of": season.rules.rounds}
    if beat.scene == "result":
        frame["result"] = [_result(seat) for seat in sorted(seats, key=_place)]
    if beat.scene == "verdict":
        frame["going_on"] = _going_on(programme, billed.table)
    return frame


def _place(seat: Seat) -> int:
    return seat.counted_place or 4


def _result(seat: Seat) -> Json:
    total = points(seat.counted_total or 0)
    return {"bot": seat.bot_id, "place": _place(seat), "total": total, "fault": bool(seat.fault)}


def _deal(story: Json, beat: Beat) -> Json:
    """Hands that were thrown in are left out."""
    played = story["rounds"][beat.deal - 1]
    turns = played["deals"][-1]["turns"][: 4 + 4 * beat.tricks]
    deal = {
        "number": beat.deal,
        "dealer": played["dealer"],
        "before": story["rounds"][beat.deal - 2]["totals"] if beat.deal > 1 else [0] * 4,
        "turns": [{key: turn[key] for key in _OF_A_TURN if key in turn} for turn in turns],
    }
    if beat.scene == "scores":
        deal |= {key: played[key] for key in ("calls", "won", "scores", "totals")}
    return deal


def _going_on(programme: Programme, table: int) -> list[int]:
    season, number = programme.round.season, programme.round.number
    values = as_values(season, list(season.season_rounds.filter(number__lte=number)))
    return season.pairing.table_outcome(values, number, table)[1]


def _board(programme: Programme, place: int, is_over: bool, seated: list[int]) -> list[Json]:
    """From the matches that have been watched to their end. A knockout or a leg has one table."""
    season, billed = programme.round.season, programme.matches[place]
    values = as_values(
        season, list(season.season_rounds.filter(number__lte=programme.round.number))
    )
    *earlier_rounds, this_round = values.rounds
    watched: dict[tuple[int, int], SetResults] = {}
    for each in programme.matches[: place + is_over]:
        result = this_round.sets[each.table][each.set - 1][each.number]
        watched.setdefault((each.table, each.set), []).append(result)
    if season.pairing.eliminates or programme.round.leg:
        regular = range(1, values.sets_in(programme.round.number) + 1)
        numbers = regular if billed.set in regular else [billed.set]
        sets = [watched[billed.table, n] for n in numbers if (billed.table, n) in watched]
        bots = this_round.tables[billed.table]
    else:
        sets = [each for played in earlier_rounds for table in played.sets for each in table]
        sets += watched.values()
        bots = [entry.bot for entry in values.entries if entry.state == "playing"]
    tally = tallies(values, sets)
    ranks: dict[object, int] = {}
    rows = [
        {
            "bot": bot,
            "rank": ranks.setdefault(tally[bot].merit, n),
            "points": round(tally[bot].points / UNIT, 2),
            "score": points(tally[bot].score),
        }
        for n, bot in enumerate(sorted(bots, key=lambda bot: tally[bot].merit, reverse=True), 1)
    ]
    # The leaders, and whoever is at the table.
    others = [row["bot"] for row in rows if row["bot"] not in seated]
    wanted = {*seated, *others[: BOARD_ROWS - (len(rows) - len(others))]}
    return [row for row in rows if row["bot"] in wanted]
