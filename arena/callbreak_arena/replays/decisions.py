"""Walks a replay, and rebuilds the request behind each call and card."""

from collections.abc import Iterator
from dataclasses import dataclass

from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import DealClock, turn_request
from callbreak_arena.protocol.replay import Fault, Redeal, Replay, RoundRecord
from callbreak_arena.rules import Card, Deal, tenths


@dataclass(frozen=True)
class Decision:
    """One call or card.

    `attempt` counts the round's earlier deals, and `trick` is None during the calls. `fault` is
    set where the bot failed: it got that request, but the stand-in answered it and all later ones.
    """

    round: int
    attempt: int
    trick: int | None
    seat: int
    request: Message
    answer: int | Card
    ms: float | None
    stand_in: bool
    fault: Fault | None

    @property
    def reached_bot(self) -> bool:
        return not self.stand_in or self.fault is not None


def decisions(replay: Replay) -> Iterator[Decision]:
    """Every decision of a replay that verifies, in order, with those of deals thrown in.

    A replay without limits or times is taken to have the default limits and instant answers.
    """
    faults = {_place(fault, replay): fault for fault in replay.faults if fault.round is not None}
    stopped = {fault.seat for fault in replay.faults if fault.round is None}
    totals = [0] * 4
    for number, record in enumerate(replay.rounds, start=1):
        deals: list[Redeal | RoundRecord] = [*record.redeals, record]
        for attempt, dealt in enumerate(deals):
            deal = Deal(dealt.hands, record.dealer, replay.rules)
            clock = DealClock(replay.limits or Limits())
            for trick, answer, ms in _moves(dealt, record.dealer):
                seat = deal.turn
                if fault := faults.get((seat, number, attempt, trick)):
                    stopped.add(seat)
                request = turn_request(deal, number, totals, clock)
                yield Decision(
                    number, attempt, trick, seat, request, answer, ms, seat in stopped, fault
                )
                clock.charge(seat, ms or 0)
                if isinstance(answer, int):
                    deal.call(answer)
                else:
                    deal.play(answer)
        totals = [total + tenths(score) for total, score in zip(totals, record.scores, strict=True)]


def _place(fault: Fault, replay: Replay) -> tuple[int, int, int, int | None]:
    """A fault that names no attempt happened in the deal that was played."""
    assert fault.round is not None
    played = len(replay.rounds[fault.round - 1].redeals)
    return fault.seat, fault.round, played if fault.attempt is None else fault.attempt, fault.trick


def _moves(
    dealt: Redeal | RoundRecord, dealer: int
) -> Iterator[tuple[int | None, int | Card, float | None]]:
    """Each move of one deal, as its trick, its answer and its time."""
    if dealt.calls is None or (isinstance(dealt, Redeal) and dealt.reason != "low_calls"):
        return
    for step in range(1, 5):
        seat = (dealer + step) % 4
        yield None, dealt.calls[seat], dealt.call_ms[seat] if dealt.call_ms else None
    if isinstance(dealt, RoundRecord):
        for number, trick in enumerate(dealt.tricks, start=1):
            for place, card in enumerate(trick.cards):
                yield number, card, trick.ms[place] if trick.ms else None
