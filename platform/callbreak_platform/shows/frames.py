"""What the audience is told at one step. It is built from a list of what may be told.

It has no card that is still in a hand, no seed, no id of a set or match, and no count that
includes tie-breaks. Bots are ids, which get their names when the frame is read.
"""

import msgspec

from callbreak_arena.league import season as league
from callbreak_arena.rules import points
from callbreak_platform.matches.models import Seat
from callbreak_platform.seasons.close_calls import for_going_on
from callbreak_platform.seasons.results import as_values, values_up_to
from callbreak_platform.shows.boards import Json, board_so_far
from callbreak_platform.shows.programme import Beat, Programme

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
    if earlier and earlier["counted"] == frame["counted"]:
        frame |= {key: earlier[key] for key in ("board", "board_kind") if key in earlier}
    else:
        watched = _watched(programme, place + is_over)
        frame |= board_so_far(watched, billed.table, billed.set, frame["seats"])
    if beat.deal:
        frame["deal"] = _deal(programme.story(place), beat) | {"of": season.rules.rounds}
    if beat.scene == "result":
        frame["result"] = [_result(seat) for seat in sorted(seats, key=_place)]
    if beat.scene == "verdict":
        values, number = values_up_to(programme.round), programme.round.number
        frame["going_on"] = season.pairing.table_outcome(values, number, billed.table)[1]
        for call in for_going_on(programme.round, [billed.table]):
            frame["close_call"] = msgspec.to_builtins(call)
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


def _watched(programme: Programme, count: int) -> league.Season:
    """The season after so many of this round's matches."""
    values = values_up_to(programme.round)
    played = values.rounds[-1].sets
    watched: list[list[league.SetResults]] = [[[] for _ in table] for table in played]
    for each in programme.matches[:count]:
        watched[each.table][each.set - 1].append(played[each.table][each.set - 1][each.number])
    if programme.round.leg:
        # A strength comes from whole sets, in which each bot has had every hand.
        watched = [[each for each in table if len(each) == 4] for table in watched]
    values.rounds[-1].sets = watched
    return values
