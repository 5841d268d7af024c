"""An interval for a mean difference that holds however often it is looked at.

Take differences x, their sum S and the sum of their squares V. If each is as likely to be -x as x,
as when a bot meets itself, then exp(tS - t²V/2) is a supermartingale for every t. So is its average
over normal t with variance 1/r, and by Ville's inequality the chance that ever

    S² ≥ (V + r) · ln((V + r) / (r a²))

is at most a. The interval holds each mean that passes this test once it is taken off every x.

Lopsided differences have no such proof. The danger is a change that often gains a spare trick and
now and then loses a call, which looks like a sure gain until the first loss. So r is set as if a
loss of four worst rounds had been seen already. With much less, simulation shows too many false
alarms.
"""

import math
from dataclasses import dataclass
from typing import Literal

from callbreak_arena.rules import Rules, points
from callbreak_arena.rules.faults import FAULT_PENALTY_TENTHS, possible_scores

FALSE_ALARMS = 0.05
_ROUNDS_FEARED = 4

Verdict = Literal["better", "worse", "undecided"]


@dataclass
class SequentialTest:
    """Takes differences in tenths, and gives points."""

    # The most by which one round's score can differ, and the most by which a match's can.
    round_swing: int
    match_swing: int
    games: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def under(cls, rules: Rules) -> "SequentialTest":
        scores = possible_scores(rules)
        swing = max(scores) - min(scores)
        # A fault can count as the penalty below a seat that had the worst score in every round.
        return cls(swing, rules.rounds * swing + FAULT_PENALTY_TENTHS)

    def add(self, difference: int) -> None:
        self.games += 1
        self.total += difference
        self.squares += difference * difference

    @property
    def mean(self) -> float:
        return points(self.total) / self.games if self.games else 0.0

    @property
    def verdict(self) -> Verdict:
        if abs(self.total) <= self._boundary(self.squares):
            return "undecided"
        return "better" if self.total > 0 else "worse"

    @property
    def interval(self) -> tuple[float, float]:
        reach, most = self._reach() / 10, points(self.match_swing)
        return max(self.mean - reach, -most), min(self.mean + reach, most)

    def _boundary(self, squares: float) -> float:
        prior = (_ROUNDS_FEARED * self.round_swing) ** 2
        return math.sqrt((squares + prior) * math.log((squares + prior) / prior / FALSE_ALARMS**2))

    def _reach(self) -> float:
        """How far a mean must be from the one seen to fail the test."""
        if not self.games:
            return math.inf
        spread = self.squares - self.total**2 / self.games
        reach, before = 0.0, -1.0
        while reach - before > 1e-6:
            if reach > 2 * self.match_swing:
                return math.inf
            before, reach = reach, self._boundary(spread + self.games * reach**2) / self.games
        return reach
