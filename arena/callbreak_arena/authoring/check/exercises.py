"""Plays one bot through a position or a whole match, and says how it fared."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from callbreak_arena.authoring.check.positions import POSITIONS, Position, PositionDeals
from callbreak_arena.dealing import Deals, SeededDeals
from callbreak_arena.house import HOUSE_BOTS, STAND_IN
from callbreak_arena.house.strategy import Message, Strategy
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import start_request
from callbreak_arena.protocol.replay import Fault, Replay
from callbreak_arena.referee.bots import Bot
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.program_seat import ProgramSeat, Usage
from callbreak_arena.referee.seats import RefereeSeat, StrategySeat
from callbreak_arena.rules import SEATS, Card, Rules
from callbreak_sandbox.running import watching

# Random play reaches odd positions, and sound play the usual ones.
_MATCH_OPPONENTS = ("steady", "simple", "random")


class Exercise(NamedTuple):
    """A position, or with none a whole match."""

    seat: int
    position: Position | None = None

    @property
    def title(self) -> str:
        return self.position.title if self.position else f"a whole match in seat {self.seat}"


EXERCISES = (
    *(Exercise(number % 4, position) for number, position in enumerate(POSITIONS)),
    *map(Exercise, SEATS),
)


class Finding(NamedTuple):
    exercise: Exercise
    fault: Fault | None
    log: str
    usage: Usage
    # False for a redeal that the rules or the bot's call did not bring about.
    arose: bool

    @property
    def faulted_elsewhere(self) -> bool:
        """Whether it faulted on the way to the position, or in playing on from it."""
        position, fault = self.exercise.position, self.fault
        if position is None or fault is None or (position.low_calls and fault.attempt):
            return False
        return fault.round is None or fault.trick != position.trick or position.low_calls


@dataclass(frozen=True)
class Examiner:
    bot: Bot
    rules: Rules
    limits: Limits

    def examine(self, exercise: Exercise) -> Finding:
        seat, position = exercise
        deals: Deals
        if position:
            rules, deals = replace(self.rules, rounds=1), PositionDeals(position, seat, self.rules)
            others = [_accomplice(position) for _ in range(3)]
        else:
            rules, deals = self.rules, SeededDeals(f"check {seat}")
            others = [HOUSE_BOTS[name] for name in _MATCH_OPPONENTS]
        seats: list[RefereeSeat] = [StrategySeat(strategy, rules) for strategy in others]
        with watching() as watch:
            examined = ProgramSeat(watch, self.bot, self.limits)
            # It is told the rules as they were chosen, even where the referee stops after a round.
            examined.start_early(start_request(seat, self.rules, self.limits))
            seats.insert(seat, examined)
            replay = referee_match(seats, [""] * 4, rules, self.limits, deals)
            log = examined.leave(replay)
            fault = next(iter(replay.faults), None)
            return Finding(exercise, fault, log, examined.usage(), _arose(position, replay))


def _arose(position: Position | None, replay: Replay) -> bool:
    return not (position and position.low_calls) or bool(replay.rounds[0].redeals)


def _accomplice(position: Position) -> Strategy:
    """An opponent who brings the position about, and then plays soundly."""
    calls_made = 0

    def call(request: Message, rules: Rules) -> int:
        nonlocal calls_made
        calls_made += 1
        if position.low_calls and calls_made == 1:
            return rules.min_call
        enough = -((rules.min_call - rules.min_call_total) // 3)
        return min(max(STAND_IN.call(request, rules), enough), rules.max_call)

    def play(request: Message, rules: Rules) -> Card:
        played = 4 * len(request["history"]) + len(request["trick"])
        script = position.cards_before
        return script[played] if played < len(script) else STAND_IN.play(request, rules)

    return Strategy(call, play)
