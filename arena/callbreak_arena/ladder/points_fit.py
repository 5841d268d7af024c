"""Ratings in points, from all of a ladder's sets at once. Their order makes no difference."""

import math
from array import array
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np

from callbreak_arena.ladder.history import Id, SetResult
from callbreak_arena.ladder.least_squares import Floats, Ints, Scores, covariance, fit
from callbreak_arena.ladder.points import PointsRating

# A set with a fault counts as at least this far below zero, and this far below the bot's own play.
FAULT_BELOW_ZERO = 40.0
FAULT_BELOW_ITSELF = 10.0
# Errors are exact among this many versions, the listed and the latest first. It takes a square
# matrix of that size.
MOST_RELATED = 1500
# Machines differ in the last bits of an inverse matrix.
_DIGITS = 6


class PointsTally(Generic[Id]):
    """Keeps 24 bytes for each bot in each set."""

    def __init__(self) -> None:
        self._numbers: dict[Id, int] = {}
        self._previous: dict[int, int] = {}
        self._set, self._bot, self._points = array("q"), array("q"), array("d")
        self._compared = 0
        # By version's number: its sets, those with a fault, and how far behind the worst left it.
        self._sets: list[int] = []
        self._faults: list[int] = []
        self._fault_cost: list[float] = []

    def add(self, result: SetResult[Id]) -> None:
        """Those that played it through are compared among themselves."""
        clean = [entry for entry in result.entries if not entry.faulted]
        tenths = 10 * result.matches
        for entry in result.entries:
            number = self._number(entry.version, entry.previous)
            self._sets[number] += 1
            if entry.faulted:
                behind = (max(each.total for each in result.entries) - entry.total) / tenths
                self._faults[number] += 1
                self._fault_cost[number] = max(self._fault_cost[number], behind)
            elif len(clean) > 1:
                self._set.append(self._compared)
                self._bot.append(number)
                self._points.append(entry.total / tenths)
        self._compared += 1

    def _number(self, version: Id, previous: Id | None) -> int:
        if version not in self._numbers:
            if previous is not None and previous in self._numbers:
                self._previous[len(self._numbers)] = self._numbers[previous]
            self._numbers[version] = len(self._numbers)
            self._sets.append(0)
            self._faults.append(0)
            self._fault_cost.append(FAULT_BELOW_ZERO)
        return self._numbers[version]

    def ratings(self, listed: Sequence[Id], zero: Id | None = None) -> dict[Id, PointsRating]:
        """Of versions that have played. Without `zero`, their mean strength is zero."""
        if not listed:
            return {}
        numbers = {version: self._numbers[version] for version in listed}
        shown = np.array(sorted(numbers.values()))
        scores = Scores(
            np.array(self._set), np.array(self._bot), np.array(self._points), len(self._numbers)
        )
        strength, noise = fit(scores)
        compared = np.bincount(scores.bot, minlength=scores.bots) > 0
        if zero is not None and compared[self._numbers[zero]]:
            strength -= strength[self._numbers[zero]]
        elif compared[shown].any():
            strength -= strength[shown[compared[shown]]].mean()
        mu, clean_share, fault_variance = self._with_faults(np.where(compared, strength, 0))
        errors = _errors(scores, noise, shown, clean_share, fault_variance)
        return {
            version: PointsRating(
                round(float(mu[number]), _DIGITS) + 0.0,  # Never -0.0.
                round(float(errors.variance[number]) ** 0.5, _DIGITS),
                version,
                _GapErrors(errors, number, numbers),
            )
            for version, number in numbers.items()
        }

    def _with_faults(self, strength: Floats) -> tuple[Floats, Floats, Floats]:
        """The ratings, the share of sets with no fault, and the variance that faults add.

        Each fault counts as the version's worst, or a mild one would raise the mean of the others.
        """
        sets, faults = np.array(self._sets), np.array(self._faults)
        cost = np.maximum(strength + self._fault_cost, FAULT_BELOW_ITSELF)
        mu = strength - cost * (faults / sets)
        for number, previous in self._previous.items():
            if faults[number] == sets[number]:
                mu[number] = min(mu[number], mu[previous])
        return mu, 1 - faults / sets, cost**2 * faults * (sets - faults + 1) / (sets + 1) ** 3


@dataclass(frozen=True)
class _Errors:
    """`row` gives a version's place in `shared`, whose last row and column are zeros."""

    variance: Floats
    shared: Floats
    row: Ints

    def of_gap(self, a: int, b: int) -> float:
        variance = self.variance[a] + self.variance[b] - 2 * self.shared[self.row[a], self.row[b]]
        return round(math.sqrt(max(variance, 0)), _DIGITS)


def _errors(
    scores: Scores, noise: Floats, shown: Ints, clean_share: Floats, fault_variance: Floats
) -> _Errors:
    others = np.setdiff1d(np.arange(scores.bots), shown)
    related = np.concatenate([others, shown])[-MOST_RELATED:]
    shared, variance = covariance(scores, noise, related)
    # Only gaps are known, so errors are measured from the well-known middle of the field.
    middle = 1 / variance[related] / (1 / variance[related]).sum()
    with_middle = (shared * middle).sum(axis=1)
    shared += (middle * with_middle).sum() - with_middle - with_middle[:, None]
    if len(related) > 1:
        variance[related] = shared.diagonal()
    shared *= np.outer(clean_share[related], clean_share[related])
    row = np.full(scores.bots, len(related))
    row[related] = np.arange(len(related))
    return _Errors(variance * clean_share**2 + fault_variance, np.pad(shared, (0, 1)), row)


@dataclass(frozen=True, eq=False)
class _GapErrors(Mapping[Hashable, float], Generic[Id]):
    """One version's, worked out when asked for: a thousand bots have half a million pairs."""

    errors: _Errors
    number: int
    numbers: Mapping[Id, int]

    def __getitem__(self, other: Hashable) -> float:
        return self.errors.of_gap(self.number, self.numbers[other])  # type: ignore[index]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)
