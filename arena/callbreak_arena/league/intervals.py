"""How far a mean over sets may be from the truth."""

from math import sqrt
from statistics import fmean, stdev


def half_interval(sets: list[list[int]]) -> float:
    """A set's four matches share their cards, so it is the sets that are independent samples.

    One set alone has no spread, so its matches stand in. They hold the luck of the cards too, which
    errs on the wide side.
    """
    samples = [fmean(totals) for totals in sets] if len(sets) > 1 else list(map(float, sets[0]))
    return _students_t(len(samples) - 1) * stdev(samples) / sqrt(len(samples))


def _students_t(freedom: int) -> float:
    """The two-sided 95% point. The formula is within 0.5% of it from five degrees of freedom."""
    exact = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
    return exact.get(freedom, 1.96 + 2.4 / freedom + 3 / freedom**2)
