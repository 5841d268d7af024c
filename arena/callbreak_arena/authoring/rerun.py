"""Sends a bot the very messages that one seat of a replay got.

Whatever it answers, the match goes on as it was recorded.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from callbreak_arena.game import Game, Move
from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.messages import (
    SeatFaultError,
    check_ready,
    start_request,
    with_parameters,
)
from callbreak_arena.protocol.replay import Fault, Replay
from callbreak_arena.referee.match import make_move
from callbreak_arena.referee.program_seat import ProgramSeat
from callbreak_arena.replays.decisions import Decision, walk
from callbreak_arena.replays.recorded import game_of


class Prompt(NamedTuple):
    message: Message
    # For a call or a card, with the match as it stood just before.
    decision: Decision | None = None
    game: Game | None = None


class Outcome(NamedTuple):
    """The bot's answer to one decision, or to `start`."""

    decision: Decision | None
    answer: Move | None
    fault: Fault | None

    @property
    def differs(self) -> bool:
        decision = self.decision
        return bool(self.fault or (decision and (decision.fault or self.answer != decision.answer)))


def steps(
    replay: Replay, seat: int, parameters: Mapping[str, object] | None = None
) -> Iterator[Prompt]:
    """All that the seat's bot was sent, which ends at its fault. The replay must verify.

    `parameters` are those of the bot that is now to get the messages.
    """
    game, round_number = game_of(replay), 1
    start = start_request(seat, game.rules, game.limits)
    yield Prompt(with_parameters(start, parameters))
    for decision in walk(game, replay):
        if decision.round > round_number:
            round_number = decision.round
            yield Prompt(game.round_end_message())
        if decision.seat != seat:
            continue
        if not decision.reached_bot:
            return
        yield Prompt(decision.request, decision, game.copy())
        if decision.fault:
            return
    yield Prompt(game.round_end_message())
    yield Prompt(game.end_message())


def take_step(
    bot: ProgramSeat, seat: int, step: Prompt, allowance_ms: float | None = None
) -> Outcome | None:
    """None for a message with no answer. By default the bot has the time that the seat had left."""
    message, decision, game = step
    if message["type"] in ("round_end", "end"):
        bot.tell(message)
        return None
    recorded_ms = message["time_left_ms"] if decision else message["limits"]["startup_ms"]
    allowance_ms = allowance_ms or recorded_ms
    # Each request is timed alone, since the time that it shows as left was another bot's.
    bot.running.refill(allowance_ms)
    try:
        answer = bot.ask(message, allowance_ms)
        if game is None:
            check_ready(answer)
            return Outcome(None, None, None)
        return Outcome(decision, make_move(game.copy(), answer), None)
    except SeatFaultError as error:
        number, trick = (decision.round, decision.trick) if decision else (None, None)
        fault = Fault(seat, error.kind, number, trick, message=str(error))
        bot.dismiss(fault)
        return Outcome(decision, None, fault)
