import pytest

from callbreak_arena.league import close_calls
from callbreak_arena.league.season import Result, Round, Season, SeededEntry

# Bots 0 and 1 each win two matches and come second in two.
LEVEL = [[40, 30, 20, 10], [30, 40, 20, 10]] * 2
BY_SCORE = [[50, 30, 20, 10], *LEVEL[1:]]
BY_POINTS = [[40, 30, 20, 10]] * 4


def season(format, sets, seeds=(1, 1, 1, 1)):
    results = [[[Result(*each) for each in enumerate(match)] for match in one] for one in sets]
    entries = [SeededEntry(*each) for each in enumerate(seeds)]
    return Season(format, "place", 1, 1, "seed", entries, [Round([[0, 1, 2, 3]], [results])])


@pytest.mark.parametrize(
    ("format", "sets", "seeds", "ground"),
    [
        ("knockout", [BY_POINTS], (1, 1, 1, 1), None),
        ("knockout", [BY_SCORE], (2, 1, 1, 1), "score"),
        ("knockout", [LEVEL, BY_SCORE], (2, 1, 1, 1), "tie_break"),
        ("knockout", [LEVEL] * 4, (1, 2, 3, 4), "seed"),
        ("knockout", [LEVEL] * 4, (1, 1, 3, 4), "lot"),
        ("swiss", [BY_POINTS], (1, 1, 1, 1), None),
        ("swiss", [BY_SCORE], (1, 1, 1, 1), "score"),
        ("swiss", [LEVEL], (1, 2, 3, 4), None),  # They share it.
    ],
)
def test_a_title_names_the_first_thing_that_parted_the_best_two(format, sets, seeds, ground):
    call = close_calls.for_title(season(format, sets, seeds))
    assert (call and call.ground) == ground
    assert ground in (None, "lot") or (call.bot, call.other) == (0, 1)
