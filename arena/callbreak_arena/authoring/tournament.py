"""A ladder of one's own: the site's sets and matchmaking, among the bots that an author names."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from callbreak_arena.dealing import derive_seed
from callbreak_arena.house import PREFIX
from callbreak_arena.ladder.history import SetPart, SetResult
from callbreak_arena.ladder.matchmaking import Contender, choose_table
from callbreak_arena.ladder.systems import DEFAULT_SYSTEM, System
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.referee.play import HouseOpponent, Player, play_match, seated
from callbreak_arena.rules import Rules

# A set seats four, so each bot plays about 32: more than it takes to stop being provisional.
SETS_PER_BOT = 8
# Sets are booked together so that they can be played side by side. Their number must not depend
# on the machine's cores, or a seed would give other tables on another machine.
_BOOKED_TOGETHER = 8
# Working out ratings can cost as much as all the sets so far, so a long run does it less often:
# when their number has grown by this factor.
_GROWTH = 1.02
_FILLERS = ("steady", "simple", "greedy", "random")


class Booking(NamedTuple):
    """One match of a set."""

    players: list[Player]
    rules: Rules
    limits: Limits
    seed: str

    def play(self) -> Replay:
        return play_match(*self).replay


def filled(players: Sequence[Player]) -> list[Player]:
    """With house bots added, if there are too few for a table."""
    names = {player.name for player in players}
    spare = [HouseOpponent(PREFIX + name) for name in _FILLERS if PREFIX + name not in names]
    return [*players, *spare[: max(0, 4 - len(players))]]


@dataclass
class Tournament:
    """The players are at least four, and each has its own name."""

    players: Sequence[Player]
    rules: Rules
    limits: Limits
    seed: str
    system: System = DEFAULT_SYSTEM

    def __post_init__(self) -> None:
        self._by_name = {player.name: player for player in self.players}
        self._ratings = dict.fromkeys(self._by_name, self.system.first_rating(None))
        self._tally, self._rated_at = self.system.tally(), 0
        self._sets, self._waiting, self._faulted = Counter[str](), Counter[str](), Counter[str]()
        self._booked = 0

    def book(self, most_sets: int) -> list[Booking]:
        """The matches of the next few sets, four by four. Count them all before booking more."""
        if self.system.apply_set or self._booked > _GROWTH * self._rated_at:
            self._ratings |= self._tally.ratings(list(self._sets))
            self._rated_at = self._booked
        bookings = []
        for _ in range(min(most_sets, max(_BOOKED_TOGETHER, len(self.players) // 4))):
            self._booked += 1
            names = self._table(random.Random(derive_seed(self.seed, f"table {self._booked}")))
            self._waiting.update(names)
            table = [self._by_name[name] for name in names]
            seed = derive_seed(self.seed, f"set {self._booked}")
            bookings += [Booking(seated(table, n), self.rules, self.limits, seed) for n in range(4)]
        return bookings

    def count(self, played_set: Sequence[Replay]) -> None:
        totals, faulted = Counter[str](), set[str]()
        for replay in played_set:
            names = [seat.name for seat in replay.seats]
            for name, total in zip(names, replay.counted_totals(), strict=True):
                totals[name] += total
            faulted.update(names[fault.seat] for fault in replay.faults)
        parts = tuple(SetPart(name, None, total, name in faulted) for name, total in totals.items())
        self._tally.add(SetResult(parts))
        self._sets.update(totals.keys())
        self._waiting.subtract(totals.keys())
        self._faulted.update(faulted)

    def _table(self, rng: random.Random) -> list[str]:
        # Each is a team of its own, so that two values of one bot can meet.
        field = [
            Contender(
                name, name, rating, self._sets[name], self._waiting[name], self._faulted[name]
            )
            for name, rating in self._ratings.items()
        ]
        # Where a site's ladder would rest, the author has asked for more: all count as new again.
        table = choose_table(field, rng) or choose_table(
            [replace(each, sets=0, waiting=0, faulted_sets=0) for each in field], rng
        )
        assert table is not None
        return [str(each.id) for each in table]
