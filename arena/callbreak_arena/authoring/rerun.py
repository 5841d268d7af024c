"""Sends a bot the very messages that one seat of a replay got.

Whatever it answers, the match goes on as it was recorded.
"""

from collections.abc import Iterator
from typing import NamedTuple

from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol import messages as protocol
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Fault, Replay
from callbreak_arena.referee.program_seat import ProgramSeat
from callbreak_arena.referee.seats import SeatFaultError
from callbreak_arena.replays.decisions import Decision, decisions
from callbreak_arena.rules import Card, Deal, IllegalMoveError, tenths


class Step(NamedTuple):
    message: Message
    # For a call or a card.
    decision: Decision | None = None


class Outcome(NamedTuple):
    """The bot's answer to one decision, or to `start`."""

    decision: Decision | None
    answer: int | Card | None
    fault: Fault | None

    @property
    def differs(self) -> bool:
        decision = self.decision
        return bool(self.fault or (decision and (decision.fault or self.answer != decision.answer)))


def steps(replay: Replay, seat: int) -> Iterator[Step]:
    """All that the seat's bot was sent, which ends at its fault. The replay must verify."""
    yield Step(protocol.start_request(seat, replay.rules, replay.limits or Limits()))
    totals = [0] * 4
    for decision in decisions(replay):
        if decision.seat != seat:
            continue
        if not decision.reached_bot:
            return
        yield Step(decision.request, decision)
        if decision.fault:
            return
        if decision.trick == 13:
            deal = _played_out(replay, decision.round)
            totals = [total + score for total, score in zip(totals, deal.scores(), strict=True)]
            yield Step(protocol.round_end_message(deal, decision.round, totals))
    yield Step(protocol.end_message([tenths(total) for total in replay.totals], replay.places))


def _played_out(replay: Replay, round_number: int) -> Deal:
    record = replay.rounds[round_number - 1]
    deal = Deal(record.hands, record.dealer, replay.rules)
    while deal.calling:
        deal.call(record.calls[deal.turn])
    for trick in record.tricks:
        for card in trick.cards:
            deal.play(card)
    return deal


def take_step(
    bot: ProgramSeat, seat: int, step: Step, replay: Replay, allowance_ms: float | None = None
) -> Outcome | None:
    """None for a message with no answer. By default the bot has the time that the seat had left."""
    message, decision = step
    if message["type"] in ("round_end", "end"):
        bot.tell(message)
        return None
    recorded_ms = message["time_left_ms"] if decision else message["limits"]["startup_ms"]
    allowance_ms = allowance_ms or recorded_ms
    # Each request is timed alone, since the time that it shows as left was another bot's.
    bot.running.refill(allowance_ms)
    try:
        answer = bot.ask(message, allowance_ms)
        if decision is None:
            protocol.check_ready(answer)
            return Outcome(None, None, None)
        read = protocol.played_card if decision.trick else protocol.called_number
        move = read(answer)
        _require_legal(move, message, replay)
        return Outcome(decision, move, None)
    except SeatFaultError as error:
        number, trick = (decision.round, decision.trick) if decision else (None, None)
        fault = Fault(seat, error.kind, number, trick, message=str(error))
        bot.dismiss(fault)
        return Outcome(decision, None, fault)


def _require_legal(move: int | Card, request: Message, replay: Replay) -> None:
    """In the referee's own words. Only the seat's hand and the trick bear on them."""
    deal = Deal([request["hand"]] * 4, request["dealer"], replay.rules)
    try:
        if isinstance(move, int):
            deal.call(move)
            return
        for call in request["calls"]:
            deal.call(call)
        deal.trick = request["trick"].copy()
        deal.play(move)
    except IllegalMoveError as error:
        raise SeatFaultError("illegal", str(error)) from None
