"""One scale for a column of intervals, so that they can be compared by eye."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from callbreak_platform.ladder.queries import LeaderboardRow

# In per cent of the drawing, so that a label at either end is not cut off.
MARGIN = 4
MOST_MARKS = 6


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def covering(cls, values: Iterable[float]) -> "Scale":
        ordered = sorted(values) or [0]
        return cls(ordered[0], max(ordered[-1], ordered[0] + 1))

    @classmethod
    def of_ratings(cls, rows: Iterable[LeaderboardRow]) -> "Scale":
        ratings = [row.standing.rating for row in rows]
        return cls.covering(end for each in ratings for end in (each.shown, *each.interval))

    def across(self, value: float) -> float:
        """In per cent of the drawing's width."""
        return round(MARGIN + (100 - 2 * MARGIN) * (value - self.low) / (self.high - self.low), 1)

    @property
    def marks(self) -> list[tuple[float, int]]:
        """Round numbers along it, each after its position."""
        rough = max((self.high - self.low) / MOST_MARKS, 1)
        power = 10 ** int(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        numbers = range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)
        return [(self.across(number), number) for number in numbers]
