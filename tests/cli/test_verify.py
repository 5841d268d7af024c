import json

import pytest
from click.testing import CliRunner

from callbreak_arena.protocol.replay import encode_replay
from callbreak_cli.main import main
from tests.arena.scripted import play


@pytest.fixture
def replay():
    return json.loads(encode_replay(play()))


@pytest.fixture
def verify(tmp_path):
    def run(text):
        (tmp_path / "replay.json").write_text(text, newline="")
        return CliRunner().invoke(main, ["verify", str(tmp_path / "replay.json")])

    return run


def test_replays_hold_however_they_were_saved(replay, verify):
    line = json.dumps(replay)
    assert verify(f"\ufeff{line}\r\n\r\n{line}\r\n").stdout == "All 2 replays hold.\n"
    assert verify("\n" + json.dumps(replay, indent=2)).stdout == "The replay holds.\n"


def test_a_replay_from_elsewhere_needs_no_seed_limits_or_times(replay, verify):
    del replay["seed"], replay["limits"]
    replay["recorded_by"] = "another referee"
    for record in replay["rounds"]:
        record["call_ms"] = None
        for trick in record["tricks"]:
            del trick["ms"]
    assert verify(json.dumps(replay)).exit_code == 0


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        (["seed"], "another", "round 1, "),
        (["rounds", 1, "dealer"], lambda seat: (seat + 1) % 4, "round 2, dealer"),
        (["rounds", 0, "hands"], lambda hands: hands[::-1], "not the ones that the seed deals"),
        (["rounds", 0, "hands", 0], lambda hand: hand[1:], "seat 0 has 12 cards"),
        (["rounds", 2, "calls", 1], 9, "round 3, calls: seat 1 called 9"),
        (["rounds", 2, "calls"], [1, 1, 1, 1], "they add up to 4, so the rules redeal"),
        (["rounds", 1, "tricks", 4, "cards"], lambda cards: cards[::-1], "round 2, trick 5, seat"),
        (["rounds", 1, "tricks", 4, "cards", 0], "\x1b[2J", "which is no card"),
        (["rounds", 0, "tricks", 2, "winner"], lambda seat: (seat + 1) % 4, "trick 3, winner"),
        (["rounds", 0, "tricks", 2, "leader"], lambda seat: (seat + 1) % 4, "trick 3, leader"),
        (["rounds", 0, "tricks"], lambda tricks: tricks[:12], "the number of tricks"),
        (["rounds", 3, "won", 0], lambda won: won + 1, "round 4, won"),
        (["rounds", 4, "scores", 2], lambda score: score + 0.01, "round 5, scores"),
        (["rounds"], lambda rounds: rounds[:4], "the number of rounds"),
        (["totals", 0], lambda total: total + 0.1, "totals"),
        (["places"], [1, 1, 1, 1], "places"),
        (["faults"], [{"seat": 0, "kind": "crash", "round": 6}], "a turn that it never had"),
        (["faults"], [{"seat": 0, "kind": "crash"}] * 2, "more than one"),
    ],
    ids=range(18),
)
def test_the_first_wrong_move_or_figure_is_named(replay, verify, path, value, named):
    holder = replay
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value(holder[path[-1]]) if callable(value) else value
    result = verify(json.dumps(replay))
    assert result.exit_code == 1
    assert named in result.stdout
    assert "\x1b" not in result.stdout


def test_a_redeal_that_the_rules_do_not_call_for_is_named(replay, verify):
    replay["seed"] = None
    record = replay["rounds"][0]
    record["redeals"] = [{"reason": "no_spade", "hands": record["hands"]}]
    assert "round 1, redeal 1, reason" in verify(json.dumps(replay)).stdout


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no replay"),
        ('{"format": 1, "rules"', "not a replay"),
        ('{"format": 2}', "has format 2"),
        ('{"format": 1, "rules": {"rounds": 0}}', "rounds is 0"),
        ('{"format": 1, "x": ' + "[" * 100_000 + "}", "nested too deeply"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_replay_is_unusable_input(verify, text, cause):
    result = verify(text)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_missing_file_is_named():
    result = CliRunner().invoke(main, ["verify", "nowhere.json"])
    assert (result.exit_code, "nowhere.json" in result.stderr) == (2, True)
