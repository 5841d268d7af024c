"""Protocol 1: the messages that a seat is sent, and what its answers mean."""

import dataclasses
import re
from collections.abc import Sequence

import msgspec

from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.seats import Answer, SeatFaultError
from callbreak_arena.rules import Card, Deal, Rules, points
from callbreak_arena.rules.cards import read_card

PROTOCOL = 1


class DealClock:
    """What each seat has left of a deal's time.

    It counts whole microseconds, as a replay records them, so that a request rebuilt from a replay
    has the very same `time_left_ms`.
    """

    def __init__(self, limits: Limits) -> None:
        self._left_us = [limits.round_ms * 1000] * 4

    def charge(self, seat: int, ms: float) -> float:
        """Takes the time off the seat's clock, and returns it as the replay records it."""
        spent_us = round(ms * 1000)
        self._left_us[seat] -= spent_us
        return spent_us / 1000

    def left_ms(self, seat: int) -> float:
        return max(self._left_us[seat], 0) / 1000


def start_request(seat: int, rules: Rules, limits: Limits) -> Message:
    return {
        "type": "start",
        "protocol": PROTOCOL,
        "seat": seat,
        "rules": dataclasses.asdict(rules),
        "limits": msgspec.structs.asdict(limits),
    }


def turn_request(deal: Deal, round_number: int, totals: Sequence[int], clock: DealClock) -> Message:
    """The `call` or `play` request for the seat whose turn it is. `totals` is in tenths."""
    seat, calling = deal.turn, deal.calling
    request: Message = {
        "type": "call" if calling else "play",
        "round": round_number,
        "dealer": deal.dealer,
        "seat": seat,
        "hand": deal.hands[seat].copy(),
        "calls": deal.calls.copy(),
        "totals": [points(total) for total in totals],
        "legal": deal.legal_calls() if calling else deal.legal_cards(),
        "time_left_ms": int(clock.left_ms(seat)),
    }
    if not calling:
        request["won"] = deal.won.copy()
        request["leader"] = deal.leader
        request["trick"] = deal.trick.copy()
        request["history"] = deal.history.copy()
    return request


def round_end_message(deal: Deal, round_number: int, totals: Sequence[int]) -> Message:
    return {
        "type": "round_end",
        "round": round_number,
        "calls": deal.calls,
        "won": deal.won,
        "scores": [points(score) for score in deal.scores()],
        "totals": [points(total) for total in totals],
        "history": deal.history,
    }


def end_message(totals: Sequence[int], places: list[int]) -> Message:
    return {"type": "end", "totals": [points(total) for total in totals], "places": places}


def check_ready(answer: Answer) -> None:
    if _value(answer, "ready") is not True:
        raise SeatFaultError("bad_reply", 'answered "ready" with something other than true')


def called_number(answer: Answer) -> int:
    value = _value(answer, "call")
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?[0-9]{1,18}(\.0*)?\s*", value):
        value = float(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise SeatFaultError("bad_reply", "called something that is no whole number")
    if abs(value) > 999:
        # Not repeated, since a long number would carry a bot's own text into a public message.
        raise SeatFaultError("illegal", "called a number far outside the legal calls")
    return value


def played_card(answer: Answer) -> Card:
    card = read_card(_value(answer, "card"))
    if card is None:
        raise SeatFaultError("bad_reply", 'played something that is no card, as "QS" is')
    return card


def _value(answer: Answer, key: str) -> object:
    if answer.key != key:
        raise SeatFaultError("bad_reply", f'answered with "{answer.key}" where "{key}" was due')
    return answer.value
