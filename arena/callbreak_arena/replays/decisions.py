"""Walks a replay, and rebuilds the request behind each call and card."""

from collections.abc import Iterator
from dataclasses import dataclass

from callbreak_arena.game import Game, Move
from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.replay import Fault, Redeal, Replay, RoundRecord
from callbreak_arena.replays.recorded import game_of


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
    answer: Move
    ms: float | None
    stand_in: bool
    fault: Fault | None
    # False after the seat's fault.
    reached_bot: bool


def decisions(replay: Replay) -> Iterator[Decision]:
    """Every decision of a replay that verifies, in order, with those of deals thrown in.

    A replay without limits or times is taken to have the default limits and instant answers.
    """
    return walk(game_of(replay), replay)


def walk(game: Game, replay: Replay) -> Iterator[Decision]:
    """Moves `game_of(replay)` to its end. At each decision, the game stands just before it."""
    faults = {_place(fault, replay): fault for fault in replay.faults if fault.round is not None}
    for each in replay.faults:
        if each.round is None:
            game.add_start_fault(each.seat, each.kind, each.message)
    marked = set(replay.stand_in_turns)
    for record in replay.rounds:
        deals: list[Redeal | RoundRecord] = [*record.redeals, record]
        for dealt in deals:
            for answer, ms in _moves(dealt, record.dealer):
                seat, attempt, trick = game.turn, len(game.redeals), game.trick_number
                if fault := faults.get((seat, game.round, attempt, trick)):
                    game.add_fault(fault.kind, fault.message)
                faulted = any(each.seat == seat for each in game.faults)
                stand_in, asked = faulted or len(game.moves) in marked, bool(fault) or not faulted
                place = game.round, attempt, trick, seat
                yield Decision(*place, game.request(), answer, ms, stand_in, fault, asked)
                game.step(answer, ms)


def _place(fault: Fault, replay: Replay) -> tuple[int, int, int, int | None]:
    """A fault that names no attempt happened in the deal that was played."""
    assert fault.round is not None
    played = len(replay.rounds[fault.round - 1].redeals)
    return fault.seat, fault.round, played if fault.attempt is None else fault.attempt, fault.trick


def _moves(dealt: Redeal | RoundRecord, dealer: int) -> Iterator[tuple[Move, float | None]]:
    """Each move of one deal, with its time."""
    if dealt.calls is None or (isinstance(dealt, Redeal) and dealt.reason != "low_calls"):
        return
    for step in range(1, 5):
        seat = (dealer + step) % 4
        yield dealt.calls[seat], dealt.call_ms[seat] if dealt.call_ms else None
    if isinstance(dealt, RoundRecord):
        for trick in dealt.tricks:
            for place, card in enumerate(trick.cards):
                yield card, trick.ms[place] if trick.ms else None
