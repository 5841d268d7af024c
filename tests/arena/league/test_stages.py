from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.league.season import Season, SeededEntry
from callbreak_arena.league.stages import EarlierResults, Split, first_parts


def parts(bots, split, orders=None):
    whole = Season("swiss", "place", 1, 1, "seed", [SeededEntry(bot, bot) for bot in bots], [])
    before = orders and EarlierResults("Before", "hash", orders, None, {})
    return [[entry.bot for entry in part] for part in first_parts(whole, split, before)]


def test_groups_are_seeded_in_a_snake_and_first_divisions_from_the_top():
    assert parts(range(1, 8), Split(groups=3)) == [[1, 6, 7], [2, 5], [3, 4]]
    assert parts(range(1, 8), Split(divisions=3)) == [[1, 2], [3, 4], [5, 6, 7]]
    assert parts(range(1, 6), Split(groups=8)) == [[1, 4, 5], [2, 3]]


def test_a_middle_division_sends_bots_both_ways():
    before, split = [[1, 2, 3], [4, 5, 6], [7, 8, 9]], Split(divisions=3, promoted=1)
    assert parts(range(11), split, before) == [[1, 2, 4], [3, 5, 7], [6, 8, 9, 0, 10]]


def test_a_division_that_is_left_with_one_bot_takes_the_best_from_below():
    before = [[1, 2, 3], [4, 5, 6]]
    assert parts([1, 4, 5, 6], Split(divisions=2), before) == [[1, 4], [5, 6]]


@settings(derandomize=True, max_examples=100)
@given(st.sets(st.integers(0, 15), min_size=2), st.integers(2, 6), st.integers(0, 5))
def test_whoever_stays_or_comes_has_one_division_with_an_opponent(bots, divisions, promoted):
    before = [[0, 1, 2, 3], [4, 5], [6, 7, 8, 9, 10]]
    made = parts(bots, Split(divisions=divisions, promoted=promoted), before)
    assert sorted(bot for part in made for bot in part) == sorted(bots)
    assert min(map(len, made)) >= 2
    assert len(made) <= divisions
