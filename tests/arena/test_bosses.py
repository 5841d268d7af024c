"""When a boss counts as beaten. `benchmarks/climb_luck.py` does the same on real play."""

import random

import pytest

from callbreak_arena.league.bosses import Tally, lead

POINT = 30


def attempt(draw, rounds=5):
    """`draw` gives each set's margin, in points a match."""
    leads = []
    while (tally := Tally(leads, rounds)).verdict == "open":
        leads += [round(draw() * POINT)] * 4
    return tally


def test_the_margin_is_over_the_mean_of_the_three_bosses_and_of_whole_sets():
    match = lead([100, 10, 40, 70], seat=0)
    assert Tally([match] * 3, 5).margin is None
    tally = Tally([match] * 4 + [0], 5)
    assert (tally.margin, tally.matches) == (6, 4)


@pytest.mark.parametrize(("margin", "fewest", "most"), [(0, 0, 1), (2, 360, 400)])
def test_of_400_attempts_luck_wins_at_most_one_and_two_points_nine_in_ten(margin, fewest, most):
    dice = random.Random(0)
    ended = [attempt(lambda: dice.gauss(margin, 2.5)) for _ in range(400)]
    assert fewest <= sum(each.verdict == "won" for each in ended) <= most


@pytest.mark.parametrize(("margin", "verdict"), [(20, "won"), (-20, "lost")])
def test_a_wide_gap_is_settled_in_a_few_sets(margin, verdict):
    tally = attempt(lambda: margin)
    assert tally.verdict == verdict
    assert 4 < tally.matches <= 24


def test_an_attempt_that_stays_close_ends_at_last():
    tally = attempt(lambda: 1)
    assert (tally.verdict, tally.matches) == ("lost", 1200)
