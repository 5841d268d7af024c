import random
from collections import Counter
from itertools import combinations
from statistics import fmean, pstdev

import pytest

from callbreak_arena.ladder import points_fit
from callbreak_arena.ladder.history import SetPart, SetResult
from callbreak_arena.ladder.matchmaking import MAX_SETS, Contender, choose_table
from callbreak_arena.ladder.points import PointsRating
from callbreak_arena.ladder.systems import POINTS


def played(points, faulted=(), previous=None):
    """A set, from each bot's points a match."""
    previous = previous or {}
    parts = (SetPart(b, previous.get(b), round(40 * p), b in faulted) for b, p in points.items())
    return SetResult(tuple(parts))


def noisy(strengths, table, rng):
    cards = rng.gauss(12, 5)
    return {bot: cards + rng.gauss(strengths[bot], 2) for bot in table}


def random_sets(strengths, count, rng):
    return [played(noisy(strengths, rng.sample(list(strengths), 4), rng)) for _ in range(count)]


def rate(sets, zero="zero"):
    tally, seen = POINTS.tally(), {}
    for result in sets:
        tally.add(result)
        seen |= {entry.version: None for entry in result.entries}
    return tally.ratings(list(seen), zero if zero in seen else None)


EQUALS = dict.fromkeys(["zero", *"abcdefg"], 0)


def test_a_rating_is_the_points_a_match_above_the_zero_bot_whatever_the_cards():
    strengths = {"zero": 0, "a": 3, "b": -2, "c": -10, "d": 0.5}
    tables = combinations(strengths, 4)
    sets = [played({bot: 7 * n + strengths[bot] for bot in t}) for n, t in enumerate(tables)]
    ratings = rate(sets)
    assert {bot: each.shown for bot, each in ratings.items()} == pytest.approx(strengths, abs=0.01)
    assert ratings["zero"].shown == 0


def test_without_the_zero_bot_the_mean_is_zero():
    ratings = rate([played({"a": 14, "b": 12, "c": 8, "d": 6})])
    assert [each.shown for each in ratings.values()] == pytest.approx([4, 2, -2, -4], abs=0.01)


def test_a_pairs_error_is_how_far_its_gap_really_strays():
    rng = random.Random(1)
    runs = [rate(random_sets(EQUALS, 60, rng)) for _ in range(40)]
    strays = [
        (run[a].mu - run[b].mu) / run[a].gap_error(run[b])
        for run in runs
        for a, b in combinations(run, 2)
    ]
    assert 0.85 < pstdev(strays) < 1.1


def test_bots_that_have_met_are_told_apart_sooner_than_bots_that_have_not():
    rng = random.Random(1)
    strengths = EQUALS | {"a": 3, "e": 3}
    tables = [["zero", *"abc"], "defg"] * 50 + ["cdfg"]
    ratings = rate([played(noisy(strengths, table, rng)) for table in tables])
    assert ratings["a"].is_clearly_above(ratings["b"])
    assert not ratings["a"].is_clearly_above(ratings["f"])


@pytest.mark.parametrize(
    ("honest_sets", "scores", "faulted"),
    [
        (0, [-50] * 10, ()),
        (0, [-70, -20, -45, -60, -30] * 2, ()),
        (0, [0, -50] * 5, ()),
        (200, [-50] * 5, ()),
        (200, [-50] * 10, ["bad"]),
    ],
    ids=["always throws", "is very bad", "throws by turns", "turns to throwing", "crashes"],
)
def test_a_bad_bot_does_not_lift_those_who_sat_with_it(honest_sets, scores, faulted):
    rng = random.Random(2)
    sets = random_sets(EQUALS, 80, rng) + random_sets(
        {"bad": 0, "x": 0, "y": 0, "zero": 0}, honest_sets, rng
    )
    sets += [played({"bad": 0, "a": 0, "x": 0, "zero": 0})] * bool(honest_sets)
    before = rate(sets)
    after = rate(sets + [played({"bad": n, "a": 0, "b": 0, "c": 0}, faulted) for n in scores])

    def lead(ratings):
        return fmean(ratings[bot].mu for bot in "abc") - fmean(ratings[bot].mu for bot in "defg")

    assert abs(lead(after) - lead(before)) < 0.1
    assert after["bad"].mu < (before["bad"].mu if honest_sets else 0) - 1


def test_a_crash_leaves_the_others_as_if_its_seat_was_empty():
    sets = random_sets(EQUALS, 30, random.Random(1))
    others = {"b": 9, "c": 4, "d": 5}
    crashed, empty = rate([*sets, played({"a": -40} | others, "a")]), rate([*sets, played(others)])
    assert [crashed[bot].mu for bot in "bcdefg"] == [empty[bot].mu for bot in "bcdefg"]


@pytest.mark.parametrize("strength", [8, 0, -15, -70])
@pytest.mark.parametrize("clean_sets", [0, 3, 30])
def test_a_fault_never_raises_a_rating(strength, clean_sets):
    rng, strengths = random.Random(3), EQUALS | {"flaky": strength}
    sets = random_sets(EQUALS, 40, rng)
    sets += [played(noisy(strengths, ["flaky", *"abc"], rng)) for _ in range(clean_sets)]
    history = [rate(sets)["flaky"].mu if clean_sets else 0]
    for counted in (-90, 60, -40, 11, 0, -5):
        table = noisy(strengths, rng.sample(list(EQUALS), 3), rng) | {"flaky": counted}
        sets.append(played(table, ["flaky"]))
        history.append(rate(sets)["flaky"].mu)
    assert history == sorted(history, reverse=True)
    assert history[-1] < history[0]


def test_a_new_version_is_rated_on_its_own_sets_and_cannot_rise_by_crashing():
    table = {"zero": 0, "a": 0, "b": 0}
    sets = [played(table | {"old": -60})] * 30
    better = rate([*sets, played(table | {"new": 2}, previous={"new": "old"})])
    assert better["new"].mu == pytest.approx(2, abs=0.01)
    crashed = rate([*sets, played(table | {"new": -5}, ["new"], {"new": "old"})])
    assert crashed["new"].mu <= crashed["old"].mu


def test_sets_in_which_nobody_can_be_compared_claim_nothing_of_the_survivor():
    ratings = rate([played(dict.fromkeys("abcd", 0), "abc")])
    assert (ratings["d"].mu, ratings["a"].mu) == (0, -40)
    assert ratings["d"].sigma > 20


def test_more_versions_than_the_matrix_holds_get_the_same_ratings_and_like_errors(monkeypatch):
    sets = random_sets(EQUALS, 100, random.Random(1))
    whole = rate(sets)
    monkeypatch.setattr(points_fit, "MOST_RELATED", 5)
    part = rate(sets)
    for a, b in combinations(whole, 2):
        assert part[a].mu == whole[a].mu
        assert part[a].gap_error(part[b]) == pytest.approx(whole[a].gap_error(whole[b]), rel=0.2)


def test_close_pairs_are_seated_most_and_those_at_the_top_most_of_all():
    mus = [100, 99.9, *range(95, 5, -3), 0.1, 0]
    field = [Contender(n, n, PointsRating(mu, 0.2, n), 100, 0) for n, mu in enumerate(mus)]
    rng = random.Random(1)
    seats = Counter(each.id for _ in range(300) for each in choose_table(field, rng))
    assert seats[0] > 1.2 * seats[len(mus) - 1] > 3 * seats[15]


def test_matchmaking_comes_to_rest_soon_for_a_clear_bot_and_at_the_cap_for_twins():
    def table(gap, sets):
        mus = [0, gap, 10, 20]
        field = [Contender(n, n, PointsRating(mu, 0.4, n), sets, 0) for n, mu in enumerate(mus)]
        return choose_table(field, random.Random(1))

    assert table(5, 19)
    assert not table(5, 20)
    assert table(0, MAX_SETS - 1)
    assert not table(0, MAX_SETS)
