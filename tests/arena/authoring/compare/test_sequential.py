import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.compare_false_alarms import EQUAL_VERSIONS, first_verdict
from callbreak_arena.authoring.compare.sequential import SequentialTest
from callbreak_arena.rules import Rules


def after(differences):
    test = SequentialTest.under(Rules())
    for difference in differences:
        test.add(difference)
    return test


@pytest.mark.parametrize("case", EQUAL_VERSIONS)
def test_equal_versions_are_told_apart_in_at_most_one_run_in_twenty(case):
    dice = random.Random(case)
    runs = [first_verdict(EQUAL_VERSIONS[case](dice, 600))[0] for _ in range(100)]
    assert runs.count("undecided") >= 95


@pytest.mark.parametrize(("gain", "verdict"), [(20, "better"), (-20, "worse")])
def test_two_points_a_match_are_found_within_a_few_hundred_games(gain, verdict):
    dice = random.Random(1)
    for _ in range(20):
        assert first_verdict(round(dice.gauss(gain, 70)) for _ in range(500))[0] == verdict


def test_a_run_of_spare_tricks_is_no_verdict_while_one_lost_call_could_undo_it():
    assert after([1] * 160).verdict == "undecided"
    assert after([1] * 2000).verdict == "better"


def test_versions_that_never_differ_are_undecided_and_ever_closer():
    assert after([0] * 1000).verdict == "undecided"
    assert after([0] * 1000).interval == pytest.approx((-0.162, 0.162), abs=0.002)


def test_before_any_game_the_interval_is_all_that_the_rules_allow():
    # Five rounds from -8 to 8.5 each, and the five points that a fault costs.
    assert (after([]).mean, after([]).interval) == (0, (-87.5, 87.5))


@given(st.integers(-200, 200), st.lists(st.integers(-300, 300), max_size=80))
def test_there_is_a_verdict_just_when_the_interval_leaves_out_zero(gain, noise):
    test = after(gain + each for each in noise)
    low, high = test.interval
    assert low <= test.mean <= high
    assert test.verdict == ("better" if low > 0 else "worse" if high < 0 else "undecided")
