import hashlib
import random
from itertools import combinations

import pytest
from msgspec.structs import replace

from callbreak_arena.league import fresh_tables, swiss
from callbreak_arena.league.fresh_tables import fresh_round
from callbreak_arena.league.schedule import schedule
from callbreak_arena.league.tables import Meetings, table_sizes
from tests.arena.league.test_formats import meetings, play_season, spread


def every_fresh_round(bots, sizes, met):
    if not bots:
        yield []
    for size in set(sizes):
        rest = list(sizes)
        rest.remove(size)
        for others in combinations(bots[1:], size - 1):
            table = [bots[0], *others]
            if not any(met[a][b] for a, b in combinations(table, 2)):
                left = [bot for bot in bots if bot not in table]
                yield from ([table, *more] for more in every_fresh_round(left, rest, met))


def house_spread(tables, history):
    return spread([history.house[bot] + 4 - len(table) for table in tables for bot in table])


def test_the_search_agrees_with_brute_force_on_repeats_and_on_house_bots():
    rng, answers = random.Random(1), []
    for count in list(range(2, 13)) * 25:
        history, density = Meetings(count), rng.uniform(0.1, 0.5)
        for a, b in combinations(range(count), 2):
            history.met[a][b] = history.met[b][a] = int(rng.random() < density)
        history.house = [rng.randrange(3) for _ in range(count)]
        possible = list(every_fresh_round(list(range(count)), table_sizes(count), history.met))
        found = fresh_round(rng.sample(range(count), count), history)
        answers.append(bool(possible))
        assert bool(found) == bool(possible)
        if found:
            assert sorted(map(sorted, found)) in possible
            assert house_spread(found, history) == min(house_spread(x, history) for x in possible)
    assert min(answers.count(True), answers.count(False)) > 50


def test_the_search_gives_up_after_its_steps(monkeypatch):
    monkeypatch.setattr(fresh_tables, "MAX_STEPS", 2)
    assert fresh_round(range(12), Meetings(12)) is None


def test_a_season_that_began_under_the_first_rule_keeps_its_repeats():
    season = play_season("swiss", 24, seed="a")
    assert max(meetings(season).values()) == 1
    before = replace(season, rounds=season.rounds[:4], schedule_rule=1)
    met = meetings(before)
    assert any(met[pair] for t in swiss.next_tables(before) for pair in combinations(sorted(t), 2))


@pytest.mark.parametrize(
    ("draw", "digest"),
    [
        (lambda: [schedule(count) for count in (6, 10, 17)], "bb20d581051a"),
        (lambda: [r.tables for n in (22, 24) for r in swiss_of(n).rounds], "ffae8766614f"),
    ],
)
def test_the_tables_of_a_published_rule_never_change(draw, digest):
    assert hashlib.sha256(repr(draw()).encode()).hexdigest()[:12] == digest


def swiss_of(count):
    return play_season("swiss", count, total=lambda bot, _: bot * 7 % 11)
