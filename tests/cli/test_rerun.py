import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.authoring.rerun import steps
from callbreak_arena.protocol.replay import decode_replay, encode_replay
from tests.arena.scripted import ScriptedSeat, any_rules, play
from tests.cli.command_line import callbreak, write_bot
from tests.live_site import CALLBREAK


@settings(max_examples=25)
@given(any_rules(), st.integers(0, 3), st.integers(1, 60))
def test_the_messages_are_the_very_ones_that_each_seat_got(rules, faulty, at):
    seats = [ScriptedSeat(seed=number) for number in range(4)]
    seats[faulty].script = lambda _: len(seats[faulty].heard) == at and ("card", "nonsense")
    replay = decode_replay(encode_replay(play(seats, rules)))
    for number, seat in enumerate(seats):
        assert json.dumps([step.message for step in steps(replay, number)]) == json.dumps(
            seat.heard
        )


@pytest.fixture
def recorded(tmp_path, monkeypatch):
    """Plays a match with mine.py in seat 2, and gives its replay."""
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text("rounds = 2\nmin_call_total = 0")

    def record(*options, **changes):
        table = ["house:steady", "house:simple", write_bot("mine.py", **changes), "house:greedy"]
        callbreak("match", *table, "--rules=short.toml", "--seed=1", "--out=match.json", *options)
        return decode_replay(Path("match.json").read_bytes())

    return record


def test_only_the_answers_that_differ_are_shown(recorded):
    called = recorded().rounds[1].calls[2]
    assert "All 28 answers are the same." in callbreak("rerun", "match.json", "mine.py").stdout
    write_bot("next.py", call='if request["round"] == 2: return 8')
    result = callbreak("rerun", "match.json", "next.py")
    assert result.exit_code == 0
    assert "Then: mine in seat 2. Now: next." in result.stdout
    assert re.search(rf"(?m)^2:call .* {called} +8\n\n1 of 28 answers differ", result.stdout)


def test_a_seat_is_chosen_by_its_number_or_its_name(recorded):
    recorded()
    for seat in ("1", "House:Simple"):
        said = callbreak("rerun", "match.json", "mine.py", "--seat", seat).stdout
        assert "Then: house:simple in seat 1." in said


def test_a_fault_is_reproduced_and_its_cure_is_shown(recorded):
    recorded(card='if len(request["history"]) == 4: return request["history"][0]["cards"][0]')
    again = callbreak("rerun", "match.json", "mine.py").stdout
    assert re.search(r"Now it has a fault: illegal in round 1, trick 5: .* does not hold it", again)
    cured = callbreak("rerun", "match.json", write_bot("cured.py")).stdout
    assert re.search(r"(?m)^1:5 .* illegal +\w\w\n\n1 of 6 answers differ", cured)


def test_a_bot_may_spend_the_time_that_each_request_says_is_left(recorded):
    recorded("--round-ms=100")
    thinks = "until = time.process_time() + 0.06\n    while time.process_time() < until: pass"
    write_bot("slow.py", start="import time", card=thinks)
    said = callbreak("rerun", "match.json", "slow.py", "--stop-at=1:13").stdout
    assert "All 14 answers are the same." in said


def test_it_stops_at_a_trick_and_shows_what_the_bot_got_and_printed(recorded):
    recorded(card='print("thinking at", len(request["history"]) + 1)')
    said = callbreak("rerun", "match.json", "mine.py", "--stop-at=2:7", "--requests=sent").stdout
    sent = Path("sent").read_text().splitlines()
    kinds = ["start", "call", *["play"] * 13, "round_end", "call", *["play"] * 7]
    assert [json.loads(line)["type"] for line in sent] == kinds
    assert f"The request at 2:7 was: {sent[-1]}" in said
    assert said.endswith("and printed:\n  thinking at 7\n")


@pytest.mark.slow
def test_without_the_sandbox_the_bot_waits_for_a_debugger_and_has_no_clock(recorded):
    recorded("--round-ms=100")
    write_bot("mine.py", start="import time", card='time.sleep(request["won"] == [0] * 4)')
    line = [*CALLBREAK, "rerun", "match.json", "mine.py", "--stop-at=1:1", "--no-sandbox"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(line, text=True, **pipes) as command:
        assert command.stderr.readline().startswith("The next request is:")
        pid = re.search(r"process (\d+)", command.stderr.readline())[1]
        assert "mine.py" in Path(f"/proc/{pid}/cmdline").read_text()
        assert os.readlink(f"/proc/{pid}/ns/pid") == os.readlink("/proc/self/ns/pid")
        time.sleep(0.3)
        assert command.poll() is None
        assert "All 2 answers are the same." in command.communicate("\n", timeout=60)[0]


def test_input_that_cannot_be_used_is_refused_by_its_cause(recorded):
    replay = recorded()
    replay.seats[0].name = "rival"
    Path("two.json").write_bytes(encode_replay(replay))
    replay.rounds[0].tricks[0].cards.reverse()
    Path("forged.json").write_bytes(encode_replay(replay))
    for arguments, cause in [
        (["two.json", "house:random"], "--seat: 0 is rival, 1 is house:simple, 2 is mine"),
        (["match.json", "mine.py", "--seat=4"], "Choose a seat"),
        (["forged.json", "mine.py"], "does not hold"),
        (["match.json", "mine.py", "--stop-at=3:1"], "Its last was at 2:13"),
        (["match.json", "mine.py", "--stop-at=seven"], "such as 2:7"),
        (["match.json", "mine.py", "--requests=mine.py"], "exists already"),
        (["nowhere.json", "mine.py"], "Cannot read"),
    ]:
        result = callbreak("rerun", *arguments)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr


def test_the_master_as_a_program_answers_as_it_did_in_the_match(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text("rounds = 1")
    table = ["house:master", "House:Master", "house:simple", "house:simple"]
    callbreak("match", *table, "--rules=short.toml", "--seed=1", "--out=match.json")
    result = callbreak("rerun", "match.json", "house:master", "--seat=1")
    assert "answers are the same" in result.stdout
