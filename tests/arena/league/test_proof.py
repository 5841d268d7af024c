import json
from pathlib import Path

import pytest

from callbreak_arena.protocol.replay import decode_replay, encode_replay
from tests.arena.league.seasons import knockout_file
from tests.cli.command_line import callbreak

# Written by the code of commit 6fcd3c7. Never write it again: it stands for users' files.
RELEASED = Path(__file__).with_name("released_season.jsonl").read_bytes()
MARKS = {"fault_rule": "worst_rounds", "tie_breaks": "apart"}


@pytest.fixture
def verify(tmp_path):
    def run(content, **changes):
        first, replays = content.split(b"\n", 1)
        first = json.dumps(json.loads(first) | changes).encode()
        (tmp_path / "season.jsonl").write_bytes(first + b"\n" + replays)
        return callbreak("verify", tmp_path / "season.jsonl").output

    return run


def standings(content):
    return json.loads(content.splitlines()[0])["standings"]


def test_a_released_season_holds_with_its_tie_break_added_and_its_faults_as_they_were(verify):
    assert {(row["matches"], row["faults"]) for row in standings(RELEASED)} == {(8, 1)}
    assert "The season holds" in verify(RELEASED)


def test_a_released_replay_is_written_again_byte_for_byte():
    lines = RELEASED.splitlines(keepends=True)[1:]
    assert [encode_replay(decode_replay(line)) for line in lines] == lines
    assert {decode_replay(line).fault_rule for line in lines} == {"below_table"}


def test_a_tie_break_decides_the_ranks_and_adds_nothing_to_the_figures(verify):
    content = knockout_file(**MARKS)
    rows = standings(content)
    assert [row["rank"] for row in rows] == [1, 2, 3, 4]
    assert [row["bot"] for row in rows] == [row["bot"] for row in standings(RELEASED)]
    assert {(row["points"], row["matches"]) for row in rows} == {(6, 4)}
    assert "The season holds" in verify(content)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"fault_rule": "below_table"}, "match 1, the rule for faults"),
        ({"tie_breaks": "added"}, "standings, row 1, points"),
        ({"fault_rule": "mercy"}, "$.fault_rule"),
    ],
)
def test_a_season_is_held_to_the_rules_that_it_names(verify, changes, named):
    assert named in verify(knockout_file(**MARKS), **changes)
