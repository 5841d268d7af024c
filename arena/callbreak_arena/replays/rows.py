"""A replay as flat rows, for a spreadsheet or a data frame. docs/improving.md lists the columns."""

import json
from collections.abc import Callable, Iterator, Sequence

from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.decisions import decisions
from callbreak_arena.rules import SEATS, points, tenths

Cell = str | float | None
Row = dict[str, Cell]


def as_text(cell: Cell) -> Cell:
    """A spreadsheet runs text that opens like a formula. Numbers stay numbers, negative or not."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell


def decision_rows(replay: Replay) -> Iterator[Row]:
    """One for each call and card of a replay that verifies, in order."""
    seats = [_seat_cells(replay, seat) for seat in SEATS]
    for one in decisions(replay):
        request, record, seat = one.request, replay.rounds[one.round - 1], one.seat
        thrown_in = one.attempt < len(record.redeals)
        yield seats[seat] | {
            "round": one.round,
            "deal": one.attempt + 1,
            "dealer": record.dealer,
            "trick": one.trick,
            "type": request["type"],
            "position": len(request["trick"]) if one.trick else (seat - record.dealer - 1) % 4,
            "hand": _spaced(request["hand"]),
            "table": _spaced(request.get("trick", [])),
            "legal": _spaced(request["legal"]),
            **_by_seat("call", request["calls"]),
            **_by_seat("won", request.get("won", [0] * 4)),
            **_by_seat("total", request["totals"]),
            "call": request["calls"][seat] if one.trick else one.answer,
            "card": one.answer if one.trick else None,
            "ms": one.ms,
            "stand_in": one.stand_in,
            "thrown_in": thrown_in,
            "trick_winner": record.tricks[one.trick - 1].winner if one.trick else None,
            "round_won": None if thrown_in else record.won[seat],
            "round_score": None if thrown_in else record.scores[seat],
        }


def round_rows(replay: Replay) -> Iterator[Row]:
    """One for each seat in each round."""
    seats = [_seat_cells(replay, seat) for seat in SEATS]
    faults = {fault.seat: fault for fault in replay.faults}
    totals, counted = [0] * 4, replay.counted_totals()
    for number, record in enumerate(replay.rounds, start=1):
        for seat in SEATS:
            totals[seat] += tenths(record.scores[seat])
            fault = faults.get(seat)
            yield seats[seat] | {
                "round": number,
                "redeals": len(record.redeals),
                "dealer": record.dealer,
                "hand": _spaced(record.hands[seat]),
                "call": record.calls[seat],
                "won": record.won[seat],
                "score": record.scores[seat],
                "total": points(totals[seat]),
                "fault": fault.kind if fault and (fault.round or 1) <= number else None,
                "match_total": replay.totals[seat],
                "counted_total": points(counted[seat]),
                "place": replay.places[seat],
            }


ROWS_BY: dict[str, Callable[[Replay], Iterator[Row]]] = {
    "decision": decision_rows,
    "round": round_rows,
}


def _seat_cells(replay: Replay, seat: int) -> Row:
    record = replay.seats[seat]
    return {
        "seed": replay.seed,
        "seat": seat,
        "name": record.name,
        "version": record.version,
        "parameters": json.dumps(record.parameters) if record.parameters else None,
    }


def _by_seat(name: str, values: Sequence[Cell]) -> Row:
    return {f"{name}_{seat}": value for seat, value in enumerate(values)}


def _spaced(items: Sequence[object]) -> str:
    return " ".join(map(str, items))
