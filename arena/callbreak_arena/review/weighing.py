"""Compares the choices of one decision.

The best of many rough estimates flatters itself. So one set of guesses chooses the best move, and
another measures it.
"""

import math

import numpy as np

from callbreak_arena.game import Move
from callbreak_arena.review.hands import Floats

# A mistake loses at least this many points, even if its measure is this many errors too high.
LEAST_MISTAKE = 0.1
SURE_ERRORS = 2.5


class Weighing:
    """Each choice's points in each guess. The first half chooses, and the second measures."""

    def __init__(self, points: dict[Move, Floats]) -> None:
        halves = {move: np.split(each, 2) for move, each in points.items()}
        self.best = max(halves, key=lambda move: halves[move][0].mean())
        self._measured = {move: second for move, (_, second) in halves.items()}
        self.values = {str(m): round(float(each.mean()), 2) for m, each in self._measured.items()}

    def loss(self, move: Move) -> tuple[float, float]:
        """With its standard error."""
        gains = self._measured[self.best] - self._measured[move]
        return float(gains.mean()), float(gains.std()) / math.sqrt(len(gains))

    def is_mistake(self, move: Move) -> bool:
        loss, error = self.loss(move)
        return loss - SURE_ERRORS * error >= LEAST_MISTAKE
