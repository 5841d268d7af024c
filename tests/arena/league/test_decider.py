import random

import pytest
from msgspec.structs import replace

from callbreak_arena.league import decider
from callbreak_arena.league.chances import chances, smallest_gap
from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.season import Result, Round, Season, SeededEntry
from callbreak_arena.league.standings import standings


def play(skills, cap=0, seed=0, luck=50, rounds=3, after_round=lambda season: None):
    """Skills are in tenths of a point a match."""
    rng, entries = random.Random(seed), [SeededEntry(bot) for bot in range(len(skills))]
    season = Season("swiss", "place", rounds, 2, str(seed), entries, [], decider_sets=cap)

    def play_set(bots):
        return [[Result(b, round(rng.gauss(skills[b], luck))) for b in bots] for _ in range(4)]

    while tables := FORMATS["swiss"].next_tables(season):
        sets = range(season.sets_in(len(season.rounds) + 1))
        season.rounds.append(Round(tables, [[play_set(bots) for _ in sets] for bots in tables]))
        season = after_round(season) or season
    return season


def without(season, bots, since):
    out = {"state": "withdrawn", "left_in_round": since}
    return replace(
        season, entries=[replace(e, **out) if e.bot in bots else e for e in season.entries]
    )


def test_the_decider_finds_the_best_bot_and_changes_only_who_is_first():
    rescued = 0
    for seed in range(8):
        before, after = (play([0] * 7 + [20], cap, seed) for cap in (0, 100))
        assert (decider.outcome(after).ending, standings(after)[0].bot) == ("clear", 7)
        rest = [[replace(r, rank=0) for r in standings(s) if r.bot != 7] for s in (before, after)]
        assert rest[0] == rest[1]
        rescued += standings(before)[0].bot != 7
    assert rescued


def test_equal_bots_play_exactly_to_the_cap_and_one_wins():
    season = play([0] * 8, cap=10, luck=0)
    assert [len(leg.sets[0]) for leg in season.rounds[3:]] == [4, 4, 2]
    assert decider.outcome(season).ending == "cap"
    assert [row.rank for row in standings(season)] == [1] + [2] * 7
    assert decider.outcome(replace(season, rounds=season.rounds[:-1])) is None


def test_a_winner_that_is_taken_out_later_gives_way_to_the_next_strongest():
    season = play([0, 0, 100, 200], cap=8)
    later = without(season, [3], len(season.rounds) + 1)
    assert decider.outcome(later) == decider.outcome(season) == decider.Outcome("clear", 4, 3)
    assert standings(later)[0].bot == 2


def test_it_stops_when_all_but_one_have_left():
    def leave(season):
        return without(season, [0, 1, 2], 4) if len(season.rounds) == 4 else None

    assert decider.outcome(play([0] * 4, 40, after_round=leave)) == decider.Outcome("alone", 4, 3)


def test_chances_add_up_repeat_and_leave_out_those_who_left():
    season = without(play([0, 0, 0, 10, 10, 10, 200, 300]), [7], 4)
    found = chances(season)
    assert found == chances(replace(season, master_seed="another"))
    assert sum(each.best for each in found) == pytest.approx(1, abs=0.005)
    assert (found[-1].bot, found[-1].best, found[-1].ranks) == (6, 1, (1, 1))
    assert chances(replace(season, rounds=[])) == []


def test_bots_with_the_very_same_results_have_even_chances():
    for each in chances(play([0] * 4, luck=0)):
        assert (each.best, each.ranks) == (0.25, (1, 4))


def test_likely_ranks_hold_the_true_rank_nine_times_in_ten():
    rows = [each for seed in range(12) for each in chances(play(range(120, 0, -10), seed=seed))]
    assert sum(row.ranks[0] <= row.bot + 1 <= row.ranks[1] for row in rows) >= 0.9 * len(rows)
    assert sum(row.ranks[1] - row.ranks[0] for row in rows) < 7.5 * len(rows)


def test_four_times_the_sets_tell_half_the_gap():
    assert smallest_gap(40, 5) == pytest.approx(smallest_gap(10, 5) / 2, abs=0.06)
