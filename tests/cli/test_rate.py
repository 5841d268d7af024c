import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.ladder.history import SetPart, SetResult, apply_set
from callbreak_arena.ladder.ratings import first_rating, rate_set
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import encode_replay
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import Rules
from callbreak_cli.main import main


def match(seats="abcd", totals=(4, 3, 2, 1), seed="s", faulted=(), **keys):
    return {
        "seats": [{"name": seat} if isinstance(seat, str) else seat for seat in seats],
        "seed": seed,
        "totals": totals,
        "faults": [{"seat": seat, "kind": "crash"} for seat in faulted],
        **keys,
    }


def version(name, bot, number, previous=None):
    return {"name": name, "bot": bot, "version": number, "previous": previous}


@pytest.fixture
def run(tmp_path):
    def run(matches, *options):
        file = tmp_path / "replays.jsonl"
        file.write_text("".join(json.dumps(each) + "\n" for each in matches))
        return CliRunner().invoke(main, ["rate", str(file), *options])

    return run


@pytest.fixture
def rate(run):
    return lambda *matches: json.loads(run(matches, "--json").stdout)


def names(rows):
    return [row["name"] for row in rows]


def test_real_sets_put_the_house_bots_in_their_order(rate):
    bots, rules, replays = ["random", "greedy", "simple", "steady"], Rules(), []
    for game in range(60):
        bots = bots[1:] + bots[:1]
        seats = [StrategySeat(HOUSE_BOTS[bot], rules) for bot in bots]
        replay = referee_match(seats, bots, rules, Limits(), SeededDeals(str(game // 4)))
        replays.append(json.loads(encode_replay(replay)))

    rows = rate(*replays)

    assert (rows[0]["name"], rows[-1]["name"]) == ("steady", "random")
    assert {row["matches"] for row in rows} == {60}
    assert all(row["rating"] == row["mu"] - 3 * row["sigma"] for row in rows)


def test_matches_with_one_seed_and_the_same_names_are_one_update_on_their_totals(rate):
    rows = rate(match("abcd", (4, 3, 2, 1)), match("wxyz"), match("dabc", (9, 0, 0, 0)))

    expected = rate_set([first_rating(None)] * 4, [40, 30, 20, 100], [False] * 4)
    mus = {row["name"]: row["mu"] for row in rows}
    assert [mus[name] for name in "abcd"] == [rating.mu for rating in expected]


def test_a_set_id_groups_matches_whatever_their_seeds(rate):
    together = rate(match(seed="1", set=0), match(seed="2", set=0))
    apart = rate(match(set=0), match(set=1))

    assert together == rate(match(), match())
    assert apart == rate(match(seed="1"), match(seed="2")) != together


def test_matches_without_a_seed_are_rated_one_by_one(rate):
    assert rate(match(seed=None), match(seed=None)) == rate(match(seed="1"), match(seed="2"))


def test_one_fault_puts_a_bot_last_in_a_set_that_it_would_have_won(rate):
    assert names(rate(match(totals=(90, 3, 2, 1)), match(faulted=[0]))) == list("bcda")


def test_unrated_replays_are_left_out(rate, run):
    unrated = match("dcbx", seed="other", rated=False)

    assert rate(match(rated=True), unrated) == rate(match())
    assert rate(unrated) == []
    assert "marked as unrated" in run([unrated]).stderr


def test_a_bot_in_several_seats_is_rated_once_on_their_mean(rate):
    rows = rate(match("abbb", (5, 6, 3, 3)))

    assert [(row["name"], row["matches"]) for row in rows] == [("a", 1), ("b", 1)]


def test_a_bot_that_only_met_itself_keeps_its_first_rating(rate):
    assert [(row["mu"], row["matches"]) for row in rate(match("aaaa"))] == [(25, 1)]


def test_a_sites_replays_give_the_sites_ratings_for_each_bots_newest_version(rate):
    others = [version(name, name, number) for number, name in enumerate("bcd", start=2)]
    old, new = version("old name", 1, 1), version("new name", 1, 5, previous=1)
    # The old version's last set ends after its successor's first.
    history = [[old, *others], [new, *others], [old, *others]]
    site = {}
    for seats in history:
        entries = [SetPart(s["version"], s["previous"], 4 - n, False) for n, s in enumerate(seats)]
        site |= apply_set(site, SetResult(tuple(entries)))

    rows = rate(*(match(seats, set=n) for n, seats in enumerate(history)))

    assert {row["name"]: (row["mu"], row["sigma"], row["matches"]) for row in rows} == {
        seat["name"]: (site[seat["version"]].mu, site[seat["version"]].sigma, matches)
        for seat, matches in zip([new, *others], [1, 3, 3, 3], strict=True)
    }


def test_the_newest_version_is_shown_even_if_it_was_rated_before_its_predecessor(rate):
    new, old = version("new", 1, 2, previous=1), version("old", 1, 1)

    assert "old" not in names(rate(match([new, *"bcd"]), match([old, *"bcd"])))


def test_two_bots_with_one_name_on_a_site_stay_apart(rate):
    seats = [version("same", 1, 1), version("same", 2, 2), "c", "d"]

    assert names(rate(match(seats))) == ["same", "same", "c", "d"]


def test_the_table_marks_provisional_bots_and_neighbours_not_told_apart(run):
    matches = [match("abcd" if n % 2 else "abdc", seed=str(n)) for n in range(200)]

    lines = run([*matches, match("abcx", seed="last")]).stdout.splitlines()

    assert [line.split()[0] for line in lines[1:5]] == ["1", "2", "3", "4~"]
    assert [line.split()[-2] for line in lines if "(provisional)" in line] == ["x"]


def test_a_name_cannot_steer_the_terminal_or_forge_a_row(run):
    output = run([match(["\x1b[2Ja\n   1 forged", *"bcd"])]).stdout

    assert "\\x1b[2Ja 1 forged" in output


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (match("abc"), "seats"),
        (match(totals=(1, 2, 3, "many")), "totals"),
        (match(totals=(1, 2, 3, 1e300)), "totals"),
        (match(faulted=[4]), "faults"),
    ],
)
def test_a_broken_replay_is_refused_with_its_line_and_cause(run, broken, cause):
    result = run([match(), broken])

    assert (result.exit_code, result.stdout) == (2, "")
    assert "line 2" in result.stderr
    assert cause in result.stderr


def test_the_first_run_after_an_install_prints_no_warning(tmp_path):
    nothing_compiled = ["-B", "-X", f"pycache_prefix={tmp_path}", "-W", "always"]
    command = [sys.executable, *nothing_compiled, "-m", "callbreak_cli", "rate", "--help"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""


def test_points_are_a_match_above_steady_and_name_who_is_beaten(run):
    seats = ["a", "house:steady", "c", "d"]
    matches = [match(seats, (13 + n, 10 + n, 9.9 + n, n), seed=str(n // 4)) for n in range(80)]
    rows = json.loads(run(matches, "--system", "points", "--json").stdout)
    assert [row["rating"] for row in rows] == pytest.approx([3, 0, -0.1, -10], abs=0.01)
    assert [row["stronger_than"] for row in rows] == [seats[1:], ["d"], ["d"], []]
    assert "+3.00" in run(matches, "--system", "Points").stdout
    assert "zero is the mean" in run([match()], "--system", "points").stderr


def test_a_tournament_in_points_needs_no_trueskill_library():
    script = "import sys; sys.modules['trueskill'] = None; import callbreak_cli.main as m; m.main()"
    options = ["tournament", "house:steady", "--system=points", "--sets=9", "--jobs=1", "--json"]
    done = subprocess.run([sys.executable, "-c", script, *options], capture_output=True, check=True)
    rows = json.loads(done.stdout)
    assert (rows[-1]["name"], rows[-1]["matches"]) == ("house:random", 36)
    assert "house:random" in rows[0]["stronger_than"]
