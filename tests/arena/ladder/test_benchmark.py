"""The benchmark's own instruments. Its figures come from running it."""

import random

import pytest

from benchmarks.ladder import table
from benchmarks.ladder.judging import count_claims, wrong_pairs
from benchmarks.ladder.table import SimulatedTable, Style
from callbreak_arena.ladder.ratings import Rating

# Careful, careless, so timid that calls are thrown in, and reckless.
STYLES = [Style(0.2, 0, 0, 1, 1, 1, 1), Style(0, 1, 1), Style(-3), Style(4, 2, 0.3, 1)]


@pytest.mark.toolchains
def test_the_referee_agrees_with_every_move_and_total_of_the_fast_table(monkeypatch):
    monkeypatch.setattr(table, "REFEREE_EVERY", 1)
    rng = random.Random(1)
    fast = SimulatedTable(STYLES, rng)
    totals = [0] * 4

    for _ in range(25):
        bots = rng.sample(range(4), 4)
        for bot, total in zip(bots, fast.play_set(bots), strict=True):
            totals[bot] += total

    assert (max(totals), min(totals)) == (totals[0], totals[3])


@pytest.mark.toolchains
def test_a_set_gives_every_bot_every_hand():
    assert len(set(SimulatedTable(STYLES, random.Random(1)).play_set([0] * 4))) == 1


def test_one_swap_among_four_is_one_wrong_pair_in_six():
    assert wrong_pairs([3, 1, 2, 0], strengths=[0, 1, 2, 3]) == pytest.approx(1 / 6)


def test_only_pairs_that_are_told_apart_count_as_claims():
    board = {0: Rating(40, 1), 1: Rating(30, 1), 2: Rating(29, 1)}

    count = count_claims(board, strengths=[2, 3, 1])

    assert count == {"pairs": 3, "claims": 2, "wrong": 1, "boldest": 1, "boldest_wrong": 1}
