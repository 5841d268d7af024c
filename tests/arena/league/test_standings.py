import random

import pytest

from callbreak_arena.league.season import Result, Round, Season, SeededEntry
from callbreak_arena.league.standings import standings


def table(scoring, *sets, entries=None):
    """Each set is given as its four matches' totals, in tenths."""
    results = [[[Result(*seat) for seat in enumerate(match)] for match in each] for each in sets]
    entries = entries or [SeededEntry(bot) for bot in range(4)]
    played = Round([[entry.bot for entry in entries]], [results])
    return standings(Season("swiss", scoring, 1, len(sets), "seed", entries, [played]))


@pytest.mark.parametrize(
    ("scoring", "totals", "points"),
    [
        ("place", [141, 132, 92, 64], [3, 2, 1, 0]),
        ("place", [141, 141, 92, 64], [2.5, 2.5, 1, 0]),
        ("score", [141, 132, 92, -64], [14.1, 13.2, 9.2, -6.4]),
        # At a stake of 20, that is +140, -20, -40 and -80.
        ("prize", [141, 132, 92, 64], [7, -1, -2, -4]),
        ("prize", [141, 141, 92, 64], [3, 3, -2, -4]),
        ("prize", [141, 92, 92, 92], [7, -7 / 3, -7 / 3, -7 / 3]),
        ("prize", [0, 0, 0, 0], [0, 0, 0, 0]),
    ],
)
def test_points_for_a_match(scoring, totals, points):
    assert [row.points / 4 for row in table(scoring, [totals] * 4)] == pytest.approx(points)


def test_ties_on_points_go_by_score_and_the_rest_share_a_rank():
    rows = table("place", [[90, 80, 10, 10]] * 2 + [[80, 100, 10, 10]] * 2)
    assert [(row.rank, row.bot) for row in rows] == [(1, 1), (2, 0), (3, 2), (3, 3)]


def test_house_bots_take_places_in_a_match_but_no_rank():
    rows = table("place", [[10, 20, 90, 90]] * 4, entries=[SeededEntry(0), SeededEntry(1)])
    assert [(row.rank, row.bot, row.points) for row in rows] == [(1, 1, 4), (2, 0, 0)]


@pytest.mark.parametrize(("state", "points"), [("withdrawn", 8), ("disqualified", 12)])
def test_only_a_disqualification_moves_the_others_up(state, points):
    struck_in = 1 if state == "disqualified" else None
    entries = [
        SeededEntry(0, 1, state, 1, struck_in),
        SeededEntry(1),
        SeededEntry(2),
        SeededEntry(3),
    ]
    rows = table("place", [[40, 30, 20, 10]] * 4, entries=entries)
    assert (rows[0].rank, rows[0].bot, rows[0].points) == (1, 1, points)
    assert (rows[-1].rank, rows[-1].bot) == (None, 0)


@pytest.mark.parametrize("sets", [1, 2, 8])
def test_the_interval_holds_the_true_mean_about_19_times_in_20(sets):
    rng, held = random.Random(sets), []
    for _ in range(250):
        totals = [
            [[round(rng.gauss(100, 50)) for _ in range(4)] for _ in range(4)] for _ in range(sets)
        ]
        held += [abs(row.mean - 10) <= row.margin for row in table("place", *totals)]
    assert 0.93 <= sum(held) / len(held) <= 0.97
