"""A rating in points a match. `points_fit.py` works them out from all the sets."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from callbreak_arena.ladder.estimate import PROVISIONAL_SETS, Estimate, bell

# The error of a version of which nothing is known, in points a match.
FIRST_SIGMA = 30.0
# How far one set is taken to lie from a bot's true strength, until the ladder has measured that.
USUAL_NOISE = 3.0
# A bot is called stronger when its lead is this many standard errors of that pair's gap.
CLEAR_ERRORS = 2.0
# A pair that has this many bots above it matters half as much as the pair at the top.
TOP = 12


@dataclass(frozen=True)
class PointsRating(Estimate):
    """`errors` has the standard error of its gap to other versions, by their `id`."""

    id: Hashable = None
    errors: Mapping[Hashable, float] = field(default_factory=dict, compare=False, repr=False)

    @property
    def shown(self) -> float:
        return self.mu

    def is_provisional(self, sets: int) -> bool:
        return sets < PROVISIONAL_SETS

    def gap_error(self, other: Self) -> float:
        """A site keeps it only for bots that stand close. Others count as unrelated."""
        known = self.errors.get(other.id) or other.errors.get(self.id)
        return known or math.hypot(self.sigma, other.sigma)

    def is_clearly_above(self, other: Self) -> bool:
        return self.mu > other.mu and self.mu - other.mu > CLEAR_ERRORS * self.gap_error(other)

    def worth(self, neighbours: Sequence[Self], above: int, sets: int, waiting: int) -> float:
        booked = sets + waiting
        variance = self.sigma**2 * sets / booked if sets else USUAL_NOISE**2 / (booked + 1)
        # A new version is wanted even if it has left all its neighbours behind.
        doubt = 1 / USUAL_NOISE**2 if self.is_provisional(booked) else 0.0
        for other in neighbours:
            error = self.gap_error(other)
            # Twice the error, or an unlucky start would keep a bot from the sets that mend it.
            doubt += bell(self.mu - other.mu, 2 * error) / error
        # One more set takes this much off its variance, and so off that of each of its gaps.
        return variance / (booked + 1) * doubt * TOP / (TOP + above)

    def suits(self, other: Self) -> float:
        """A margin says as much about a far opponent as about a near one."""
        return 1.0
