"""How sure the standings are: who is really the best, and what rank each really deserves."""

from collections import defaultdict
from itertools import product
from math import pi, sqrt

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from callbreak_arena.league.season import Season
from callbreak_arena.league.strengths import strengths

# The luck in one set of five-round matches, in points a match. benchmarks.champions checks it.
SET_LUCK = 3.0
_MOST_DRAWS, _MOST_NUMBERS = 10_000, 2_000_000
_SHAPES_DRAWN, _MOST_BOTS_FOR_SHAPES = 50, 100
# The shares of bots that fit no shape: those of any strength, and those that are ahead of the pack.
_ODD_SHARE, _AHEAD_SHARE = 0.03, 0.02
# The usual lead of one that is ahead, in standard errors.
_USUAL_LEAD = 2.5
# Where a bot's true strength may lie, in standard errors from what was seen.
_STEPS = np.linspace(-4, 4, 41)

Numbers = NDArray[np.float64]


class Chance(Struct, frozen=True):
    bot: int
    # That it is the strongest of the entries that are still in, from 0 to 1.
    best: float
    # Its rank by true strength is in this range at least 9 times in 10.
    ranks: tuple[int, int]


def chances(season: Season) -> list[Chance]:
    """For the entries that are still in and have played. It draws many fields that fit the results.

    The draws owe nothing to the master seed, and numpy has frozen this generator's numbers.
    """
    known = strengths(season)
    bots = sorted(e.bot for e in season.entries if e.state == "playing" and e.bot in known)
    if not bots:
        return []
    count = min(_MOST_DRAWS, _MOST_NUMBERS // len(bots))
    means, variances, trusts = np.array([known[bot] for bot in bots]).T
    drawn = _draw(means / trusts, np.sqrt(variances / trusts), count // _SHAPES_DRAWN)
    ranks = (-drawn).argsort(axis=1).argsort(axis=1) + 1
    found = []
    for twins in _twins(season, bots):
        own = np.sort(ranks[:, twins], axis=None)
        best, tail = round(int((own == 1).sum()) / len(own), 3), len(own) // 20
        found += [Chance(bots[n], best, (int(own[tail]), int(own[-1 - tail]))) for n in twins]
    return sorted(found, key=lambda chance: chance.bot)


def _twins(season: Season, bots: list[int]) -> list[list[int]]:
    """Places in `bots`. Those with the very same results share their draws, to come out equal."""
    totals = defaultdict(list)
    for played in season.rounds:
        for match in (match for sets in played.sets for each in sets for match in each):
            for result in match:
                totals[result.bot].append(result.counted_total)
    groups = defaultdict(list)
    for n, bot in enumerate(bots):
        groups[tuple(totals[bot])].append(n)
    return list(groups.values())


def _draw(seen: Numbers, errors: Numbers, draws_a_shape: int) -> Numbers:
    """Rows of true strengths, from the strengths seen and their standard errors.

    Most fields are bunched at the top, with a tail of weak bots. One bell curve for the whole
    field would take the leader's luck for skill. So many shapes are tried, and each is drawn as
    often as it explains the results.
    """
    rng, rows = np.random.RandomState(0), np.arange(len(seen))
    values = seen[:, None] + errors[:, None] * _STEPS
    unit, middle = float(np.median(errors)), float(np.median(seen))
    spread = max(float(seen.std()), unit)
    lead = _USUAL_LEAD * unit
    odd = _ODD_SHARE * np.exp(-abs(values - middle) / spread) / (2 * spread)
    bell = np.exp(-(_STEPS**2) / 2)

    def weights(shape: tuple[float, ...], bots: NDArray[np.intp]) -> Numbers:
        peak, above, below = shape
        gaps = values[bots] - peak
        heights = np.exp(np.where(gaps > 0, -((gaps / above) ** 2) / 2, gaps / below))
        usual = (1 - _ODD_SHARE - _AHEAD_SHARE) * heights / (above * sqrt(pi / 2) + below)
        ahead = _AHEAD_SHARE * (gaps > 0) * np.exp(-abs(gaps) / lead) / lead
        return np.asarray((usual + ahead + odd[bots]) * bell)

    widths = np.geomspace(unit / 8, spread, 7)
    peaks = np.linspace(middle - unit, np.quantile(seen, 0.9) + unit, 12)
    shapes = list(product(peaks, widths, widths))
    sample = seen.argsort(kind="stable")[:: -(-len(seen) // _MOST_BOTS_FOR_SHAPES)]
    fits = np.array([np.log(weights(shape, sample).sum(axis=1)).sum() for shape in shapes])
    shares = np.exp(fits - fits.max()).cumsum()
    drawn = []
    for n in shares.searchsorted(shares[-1] * (np.arange(_SHAPES_DRAWN) + 0.5) / _SHAPES_DRAWN):
        # One rising list for all the bots, in which bot 3's part runs from 3 to 4.
        sums = weights(shapes[n], rows).cumsum(axis=1)
        rising = (sums / sums[:, -1:] + rows[:, None]).ravel()
        dice, blur = rng.random_sample((2, draws_a_shape, len(seen)))
        picked = values.ravel()[rising.searchsorted(rows + dice)]
        drawn.append(picked + (blur - 0.5) * errors * (_STEPS[1] - _STEPS[0]))
    return np.concatenate(drawn)


def smallest_gap(sets: int, rounds_a_match: int) -> float:
    """In points a match. After so many sets each, two bots this far apart are in the right order
    about 19 times in 20."""
    return round(1.645 * SET_LUCK * sqrt(2 / sets * rounds_a_match / 5), 1)
