"""The strengths that explain the margins within sets best, and how sure they are.

A score is the bot's strength, plus the level of its table (the cards, and how freely the others
give tricks away), plus noise. An erratic bot, or a freak score, has little say in a table's level.
That keeps a bot that throws a set from lifting the three who sat with it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from callbreak_arena.ladder.points import FIRST_SIGMA, USUAL_NOISE

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# A bot's noise starts as that of the field, which counts as this many sets of its own.
FIELD_NOISE_SETS = 10
# The field's noise starts as USUAL_NOISE, which counts as this many scores.
USUAL_NOISE_SCORES = 6
# Past this many times the field's noise, a score's say in its table's level falls steeply.
FREAK = 3.0
_REWEIGHINGS = 6
_MOST_STEPS = 200
_TOLERANCE = 1e-4
# Half of the squares of a standard normal variable are below this.
_MEDIAN_SQUARE = 0.455
# Keeps the equations solvable when some bots have never met the others.
_PULL_TO_ZERO = FIRST_SIGMA**-2


@dataclass(frozen=True)
class Scores:
    """One entry for each bot in each set, set after set. Every set has at least two."""

    set: Ints
    bot: Ints
    points: Floats
    bots: int

    def by_bot(self, values: Floats) -> Floats:
        return np.bincount(self.bot, values, self.bots).astype(np.float64)

    def at_table(self, values: Floats) -> Floats:
        """For each entry, the sum over its set."""
        return np.bincount(self.set, values)[self.set].astype(np.float64, copy=False)


def fit(scores: Scores) -> tuple[Floats, Floats]:
    """Each bot's strength, and the variance of its score in one set.

    It uses no BLAS, whose sums depend on the processor and on the number of threads.
    """
    strength, variance = np.zeros(scores.bots), np.full(scores.bots, USUAL_NOISE**2)
    if not len(scores.points):
        return strength, variance
    weight = 1 / variance[scores.bot]
    sets = scores.by_bot(np.ones_like(weight))
    for _ in range(_REWEIGHINGS):
        say = weight / scores.at_table(weight)
        strength = _solve(scores, weight, say, strength)
        miss = scores.points - strength[scores.bot]
        miss -= scores.at_table(say * miss)
        # A score pulls its table's level towards itself, which hides this share of its noise.
        seen = np.maximum(1 - say, 1e-9)
        squares = miss**2 / seen
        usual = _field_variance(squares, seen, int(np.count_nonzero(sets)))
        evidence = scores.by_bot(seen) * (1 - 1 / np.maximum(sets, 1)) + FIELD_NOISE_SETS
        variance = (scores.by_bot(miss**2) + FIELD_NOISE_SETS * usual) / evidence
        weight = 1 / variance[scores.bot] / np.maximum(squares / (FREAK**2 * usual), 1) ** 2
    # A freak score counts in full for the bot that made it.
    return strength + scores.by_bot(miss) / np.maximum(sets, 1), variance


def _field_variance(squares: Floats, seen: Floats, bots: int) -> float:
    """From the median, which a few wild bots cannot move."""
    measured = float(np.median(squares) / _MEDIAN_SQUARE * seen.sum())
    freedom = max(float(seen.sum()) - bots + 1, 0)
    return (measured + USUAL_NOISE_SCORES * USUAL_NOISE**2) / (freedom + USUAL_NOISE_SCORES)


def _solve(scores: Scores, weight: Floats, say: Floats, start: Floats) -> Floats:
    """Conjugate gradients, whose cost grows with the sets and not with the square of the bots."""

    def margins(values: Floats) -> Floats:
        return scores.by_bot(weight * (values - scores.at_table(say * values)))

    precision = scores.by_bot(weight * (1 - say)) + _PULL_TO_ZERO
    strength = start.copy()
    left = margins(scores.points - strength[scores.bot]) - _PULL_TO_ZERO * strength
    direction, last_size = np.zeros(scores.bots), 1.0
    for _ in range(_MOST_STEPS):
        wanted = left / precision
        if np.abs(wanted).max() < _TOLERANCE:
            break
        size = (left * wanted).sum()
        direction, last_size = wanted + size / last_size * direction, size
        effect = margins(direction[scores.bot]) + _PULL_TO_ZERO * direction
        step = size / (direction * effect).sum()
        strength += step * direction
        left -= step * effect
    return strength


def covariance(scores: Scores, variance: Floats, among: Ints) -> tuple[Floats, Floats]:
    """That of some bots' strengths, and each bot's variance if all the others were known."""
    weight = 1 / variance[scores.bot]
    say = weight / scores.at_table(weight)
    precision = scores.by_bot(weight * (1 - say)) + _PULL_TO_ZERO
    size = len(among) + 1  # The last row takes the bots that are left out.
    row = np.full(scores.bots, size - 1)
    row[among] = np.arange(size - 1)
    row, met = row[scores.bot], np.zeros(size * size)
    for apart in range(1, np.bincount(scores.set).max(initial=0)):
        first = np.flatnonzero(scores.set[apart:] == scores.set[:-apart])
        np.add.at(met, row[first] * size + row[first + apart], weight[first] * say[first + apart])
    pairs = met.reshape(size, size)[:-1, :-1]
    inverse = np.linalg.inv(np.diag(precision[among]) - pairs - pairs.T)
    return inverse.astype(np.float64, copy=False), 1 / precision
