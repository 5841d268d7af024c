"""What pages, matchmaking and the API may ask of a rating, whichever system gave it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

INTERVAL_SIGMAS = 2.0
# Under every system a version is provisional for the first number of sets, and never past the
# second.
PROVISIONAL_SETS = 20
MAX_PROVISIONAL_SETS = 60


@dataclass(frozen=True)
class Estimate(ABC):
    """A version's skill, and the standard error of that."""

    mu: float
    sigma: float

    @property
    @abstractmethod
    def shown(self) -> float:
        """What the leaderboard is sorted by."""

    @property
    def interval(self) -> tuple[float, float]:
        """The low and high ends of where its skill probably lies."""
        reach = INTERVAL_SIGMAS * self.sigma
        return self.mu - reach, self.mu + reach

    @abstractmethod
    def is_provisional(self, sets: int) -> bool: ...

    @abstractmethod
    def is_clearly_above(self, other: Self) -> bool: ...

    @abstractmethod
    def worth(self, neighbours: Sequence[Self], above: int, sets: int, waiting: int) -> float:
        """Grows with the wrongly ordered pairs that one more set should put right.

        `above` bots rank higher. It has played `sets`, and is seated in `waiting` more.
        """

    @abstractmethod
    def suits(self, other: Self) -> float:
        """How good an opponent the other is for it, from 0 to 1."""


def bell(gap: float, spread: float) -> float:
    """1 with no gap, falling as a normal curve does, but never to a weight of nothing."""
    return math.exp(-min((gap / spread) ** 2 / 2, 100))
