"""Plays two versions on the same cards, in the same seat, against the same opponents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Fault, Replay
from callbreak_arena.referee.bots import Bot
from callbreak_arena.referee.play import Player, play_deals, seated
from callbreak_arena.rules import Rules
from callbreak_arena.rules.faults import FAULT_PENALTY_TENTHS


class Sitting(NamedTuple):
    seed: str
    seat: int


class Pair(NamedTuple):
    seat: int
    new: Replay
    old: Replay

    def fault_in(self, replay: Replay) -> Fault | None:
        return next((fault for fault in replay.faults if fault.seat == self.seat), None)

    def told_apart(self) -> tuple[Replay, Replay]:
        """The two replays, in which each version has a name that nobody else has."""
        return self._marked(self.new, self.old, "new"), self._marked(self.old, self.new, "old")

    def _marked(self, replay: Replay, other: Replay, mark: str) -> Replay:
        seats, own = replay.seats.copy(), replay.seats[self.seat]
        if any(own.name.casefold() == seat.name.casefold() for seat in other.seats):
            seats[self.seat] = replace(own, name=f"{own.name} ({mark})")
        return replace(replay, seats=seats)

    @property
    def difference(self) -> int:
        """What the new version gained, in tenths.

        A seat keeps the rounds before its fault, so it can still be ahead of a poorer version that
        played on. So a version that alone has a fault always loses the game.
        """
        gain = self.new.counted_totals()[self.seat] - self.old.counted_totals()[self.seat]
        match self.fault_in(self.new), self.fault_in(self.old):
            case None, None:
                return gain
            case _, None:
                return min(gain, -FAULT_PENALTY_TENTHS)
            case None, _:
                return max(gain, FAULT_PENALTY_TENTHS)
            case _:
                return 0


@dataclass(frozen=True)
class Comparison:
    new: Bot
    old: Bot
    # Three, in the order that they follow the version.
    opponents: Sequence[Player]
    rules: Rules
    limits: Limits

    def play(self, sitting: Sitting) -> Pair:
        return Pair(sitting.seat, self._match(self.new, sitting), self._match(self.old, sitting))

    def _match(self, version: Bot, sitting: Sitting) -> Replay:
        players = seated([version, *self.opponents], -sitting.seat)
        return play_deals(players, self.rules, self.limits, SeededDeals(sitting.seed)).replay
