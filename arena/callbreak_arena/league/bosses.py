"""Whether a bot has beaten a boss, from sets in which it plays alone against three copies of it.

After each set, a sequential t-test weighs two claims: the bot is no better than the boss, or it is
clearly better. It stops as soon as one is far the likelier. `benchmarks/climb_luck.py` shows on
real play how often it is wrong. It is not `compare`'s test, which has to find small
differences too, and so needs more matches.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from callbreak_arena.house import HOUSE_BOTS, PREFIX
from callbreak_arena.league.gauntlet import COPIES
from callbreak_arena.league.intervals import half_interval

BOSSES = [PREFIX + name for name in HOUSE_BOTS]

# "Clearly better", in points a round: 2 points in a match of five.
CLEAR_LEAD = 0.4
# Logarithms of likelihood ratios. The first lets luck through less than once in 400 attempts.
TO_WIN = 7.5
TO_LOSE = 2.0
# In points, for a match of one round. It is as if one set had already been spoilt by a fault, or a
# few sets that happen to agree would look like proof.
DOUBT = 5.0
# An attempt that is still open after this many rounds in each seat is lost.
MAX_ROUNDS = 1500
LEAST_MAX_SETS = 30

Verdict = Literal["won", "lost", "open"]


def lead(totals: Sequence[int], seat: int) -> int:
    """Over the mean of the other three, in thirtieths of a point, so that it is exact."""
    return (COPIES + 1) * totals[seat] - sum(totals)


@dataclass(frozen=True)
class Tally:
    # One for each match, in order. A set that is not whole does not count yet.
    leads: Sequence[int]
    rounds: int

    @property
    def matches(self) -> int:
        return len(self.leads) // 4 * 4

    @property
    def margin(self) -> float | None:
        """In points a match."""
        return sum(self._margins) / len(self._margins) if self.matches else None

    @property
    def give_or_take(self) -> float:
        """Half of a plain 95% interval, to be shown. The verdict does not use it."""
        sets = [list(self.leads[at : at + 4]) for at in range(0, self.matches, 4)]
        return half_interval(sets) / (10 * COPIES) if sets else math.inf

    @property
    def clear_lead(self) -> float:
        return CLEAR_LEAD * self.rounds

    @property
    def verdict(self) -> Verdict:
        if (margin := self.margin) is None:
            return "open"
        if self._evidence(max(margin, self.clear_lead), against=0) >= TO_WIN:
            return "won"
        if self._evidence(min(margin, 0), against=self.clear_lead) >= TO_LOSE:
            return "lost"
        most_sets = max(MAX_ROUNDS // self.rounds, LEAST_MAX_SETS)
        return "lost" if self.matches >= 4 * most_sets else "open"

    @cached_property
    def _margins(self) -> list[float]:
        """A set's four matches share their cards, so it is the sets that are independent."""
        return [sum(self.leads[at : at + 4]) / (40 * COPIES) for at in range(0, self.matches, 4)]

    def _evidence(self, margin: float, *, against: float) -> float:
        """For one true margin over another, each with the spread that suits it best."""
        seen = self._margins

        def misfit(mean: float) -> float:
            return DOUBT**2 * self.rounds + sum((each - mean) ** 2 for each in seen)

        return len(seen) / 2 * math.log(misfit(against) / misfit(margin))
