"""Each format's promises, on results that are drawn at random."""

import random
from collections import Counter
from itertools import combinations
from math import comb

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from callbreak_arena.league import knockout
from callbreak_arena.league.formats import FORMATS
from callbreak_arena.league.season import Result, Round, Season, SeededEntry
from callbreak_arena.league.standings import standings

FIELDS = st.integers(2, 200)
HOUSE = [-1, -2, -3]


def play_season(name, count, total=None, rounds=None, seeding=lambda bot: 1, seed="seed"):
    """`total` gives a bot's total in a match, from the bot and the number of the set."""
    rng, pairing = random.Random(count), FORMATS[name]
    total = total or (lambda bot, number: rng.randrange(-200, 200))
    entries = [SeededEntry(bot, seeding(bot)) for bot in range(count)]
    season = Season(name, "place", pairing.plan_rounds(count, rounds), 1, seed, entries, [])
    while tables := pairing.next_tables(season):
        season.rounds.append(Round(tables, [[] for _ in tables]))
        for number, (table, sets) in enumerate(zip(tables, season.rounds[-1].sets, strict=True)):
            while not sets or pairing.needs_tie_break(season, number):
                bots = (table + HOUSE)[:4]
                sets.append([[Result(b, total(b, len(sets))) for b in bots] for _ in range(4)])
    return season


def meetings(season):
    tables = [sorted(table) for played in season.rounds for table in played.tables]
    return Counter(pair for table in tables for pair in combinations(table, 2))


def spread(counts):
    return max(counts) - min(counts)


def assert_all_play_every_round_with_the_house_spread_evenly(season, count):
    house = Counter(dict.fromkeys(range(count), 0))
    for played in season.rounds:
        assert sorted(bot for table in played.tables for bot in table) == list(range(count))
        assert len(played.tables) == -(-count // 4)
        assert spread(list(map(len, played.tables))) <= 1
        house.update({bot: 4 - len(table) for table in played.tables for bot in table})
    assert spread(house.values()) <= 1


def assert_round_robin(season, count):
    met = meetings(season)
    assert len(met) == comb(count, 2)
    assert spread(met.values()) <= 1
    assert_all_play_every_round_with_the_house_spread_evenly(season, count)


@pytest.mark.parametrize("count", range(2, 21))
def test_a_small_round_robin_has_all_meet_evenly(count):
    season = play_season("round_robin", count)
    assert_round_robin(season, count)
    assert len(season.rounds) <= 10


@settings(max_examples=3)
@given(st.integers(21, 200))
@example(200)
@pytest.mark.slow
def test_a_large_round_robin_has_all_meet_evenly_in_few_rounds(count):
    season = play_season("round_robin", count)
    assert_round_robin(season, count)
    assert len(season.rounds) <= count / 2 + 2


@pytest.mark.parametrize(("count", "rounds"), [(4, 3), (7, 12), (16, 7)])
def test_a_longer_round_robin_stays_even(count, rounds):
    season = play_season("round_robin", count, rounds=rounds)
    assert len(season.rounds) >= rounds
    assert_round_robin(season, count)


@settings(max_examples=25)
@given(FIELDS)
@example(2)
@example(5)
@example(28)
@example(200)
def test_swiss_seats_everyone_and_avoids_repeats_where_the_field_has_room(count):
    season = play_season("swiss", count)
    assert len(season.rounds) == season.planned_rounds
    assert_all_play_every_round_with_the_house_spread_evenly(season, count)
    if count >= 28:
        # The last few who have not sat with a house bot may have met before.
        assert sum(times - 1 for times in meetings(season).values()) <= (2 if count % 4 else 0)


def test_swiss_seats_the_leaders_together():
    season = play_season("swiss", 64, total=lambda bot, _: bot, rounds=2)
    winners = {max(table) for table in season.rounds[0].tables}
    assert {bot for table in season.rounds[1].tables[:4] for bot in table} == winners


@settings(max_examples=25)
@given(FIELDS)
@example(2)
@example(5)
@example(200)
def test_a_knockout_sends_on_the_best_two_until_one_table_is_left(count):
    season = play_season("knockout", count, total=lambda bot, _: bot, seeding=lambda bot: -bot)
    field = list(range(count))
    for played in season.rounds:
        assert sorted(bot for table in played.tables for bot in table) == field
        assert spread(list(map(len, played.tables))) <= 1
        field = sorted(bot for table in played.tables for bot in sorted(table)[-2:])
    assert len(season.rounds) == season.planned_rounds
    # With true seeding, the best bots meet only in the final.
    (final,) = season.rounds[-1].tables
    assert sorted(final) == list(range(count))[-4:]
    assert [row.bot for row in standings(season)[: len(final)]] == sorted(final, reverse=True)


def test_a_tie_is_settled_by_the_first_further_set_that_parts_it():
    season = play_season("knockout", 8, total=lambda bot, number: bot if number == 2 else 0)
    assert [len(sets) for sets in season.rounds[0].sets] == [3, 3]
    assert standings(season)[0].bot == 7


def test_a_tie_break_parts_only_those_who_were_tied():
    def total(bot, number):
        return -bot if number else {3: 50, 2: 50}.get(bot, 0)

    assert knockout.table_order(play_season("knockout", 4, total), 1, 0) == [2, 3, 0, 1]


def test_bots_that_tie_for_ever_are_parted_by_seeding_after_three_more_sets():
    season = play_season("knockout", 8, total=lambda *_: 0, seeding=lambda bot: 8 - bot)
    assert {len(sets) for played in season.rounds for sets in played.sets} == {4}
    assert [(row.rank, row.bot) for row in standings(season)[:2]] == [(1, 7), (2, 6)]


def test_with_no_seeding_the_lot_follows_from_the_master_seed():
    def champion(seed):
        return standings(play_season("knockout", 4, total=lambda *_: 0, seed=seed))[0].bot

    champions = [champion(str(seed)) for seed in range(30)]
    assert set(champions) == {0, 1, 2, 3}
    assert champions == [champion(str(seed)) for seed in range(30)]


def test_a_disqualification_after_the_final_gives_the_order_that_one_during_it_would():
    def order(season, in_round):
        struck = SeededEntry(0, 1, "disqualified", in_round, in_round)
        changed = msgspec.structs.replace(season, entries=[struck, *season.entries[1:]])
        return [row.bot for row in standings(changed)]

    for seed in range(40):
        rng = random.Random(seed)
        season = play_season("knockout", 4, total=lambda *_, rng=rng: rng.randrange(200))
        assert order(season, in_round=2) == order(season, in_round=1)


@pytest.mark.parametrize("name", ["round_robin", "swiss", "knockout"])
def test_a_tables_outcome_is_best_first_and_only_a_knockout_sends_bots_on(name):
    season, pairing = play_season(name, 8, total=lambda bot, number: 10 * bot), FORMATS[name]
    best = sorted(season.rounds[0].tables[0], reverse=True)
    assert pairing.eliminates == (name == "knockout")
    assert pairing.table_outcome(season, 1, 0) == (best, best[:2] if pairing.eliminates else [])


def test_a_final_has_one_winner_and_a_disqualified_bot_comes_last():
    season = play_season("knockout", 4, total=lambda bot, number: 10 * bot)
    assert FORMATS["knockout"].table_outcome(season, 1, 0) == ([3, 2, 1, 0], [3])
    out = SeededEntry(3, state="disqualified", left_in_round=1, disqualified_in_round=1)
    season = msgspec.structs.replace(season, entries=[*season.entries[:3], out])
    assert FORMATS["knockout"].table_outcome(season, 1, 0) == ([2, 1, 0, 3], [2])
