"""What the referee needs of whoever sits at the table: a program, the stand-in or a script."""

from dataclasses import dataclass, field
from typing import Protocol

from callbreak_arena.house.strategy import EARLIER_ROUNDS, Message, Strategy, answer
from callbreak_arena.protocol.messages import Answer
from callbreak_arena.protocol.replay import Fault
from callbreak_arena.rules import Rules


class RefereeSeat(Protocol):
    def ask(self, request: Message, allowance_ms: float) -> Answer:
        """Sends a request and waits for its answer. Raises SeatFaultError."""

    def tell(self, message: Message) -> None:
        """Sends a message that has no answer. Any trouble shows at the next `ask`."""

    def dismiss(self, fault: Fault) -> None:
        """Stops the seat at its first fault. The referee does not use it again."""


@dataclass(frozen=True)
class StrategySeat:
    """One of the project's own strategies, played inside this process and off the clock."""

    strategy: Strategy
    rules: Rules
    # The tricks of each finished round. By its number, since one object may take several seats.
    _rounds: dict[int, object] = field(default_factory=dict, init=False, compare=False, repr=False)

    def ask(self, request: Message, allowance_ms: float) -> Answer:
        if request["type"] == "start":
            self._rounds.clear()
        request = request | {EARLIER_ROUNDS: list(self._rounds.values())}
        ((key, value),) = answer(self.strategy, request, self.rules).items()
        return Answer(key, value, 0.0)

    def tell(self, message: Message) -> None:
        if message["type"] == "round_end":
            self._rounds[message["round"]] = message["history"]

    def dismiss(self, fault: Fault) -> None:
        """There is nothing to stop."""
