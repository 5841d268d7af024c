import json

import msgspec

from callbreak_arena.ladder import history
from callbreak_arena.ladder.history import apply_set
from callbreak_arena.protocol.replay import Fault, encode_replay
from callbreak_arena.rules import Rules
from callbreak_cli.score_sheet import Summary, score_sheet
from tests.arena.scripted import play
from tests.cli.command_line import callbreak


def with_faults(*faults, **changes):
    return msgspec.structs.replace(play(), faults=list(faults), totals=[9, 8, 7, 6], **changes)


def row(text, title):
    return next(line.split()[1:] for line in text.splitlines() if line.startswith(title))


def test_a_score_sheet_counts_a_fault_by_its_replays_own_rule():
    crash = Fault(0, "crash")
    assert row(score_sheet(with_faults(crash)), "Counted") == ["-40.0", "8.0", "7.0", "6.0"]
    assert row(score_sheet(with_faults(crash, fault_rule="below_table")), "Counted")[0] == "1.0"
    assert "Counted" not in score_sheet(play(rules=Rules(rounds=1)))


def test_a_summary_gives_a_bot_nothing_for_the_stand_ins_play():
    summary = Summary()
    summary.add(with_faults(Fault(0, "crash")))
    summary.add(with_faults())
    assert row(str(summary), "north")[1] == "-15.50"
    assert "worst possible score" in str(summary)


def test_rate_counts_faults_by_each_replays_own_rule(tmp_path, monkeypatch):
    rated = []
    monkeypatch.setattr(history, "apply_set", spying(rated))
    rules = ("worst_rounds", "below_table")
    replays = [with_faults(Fault(0, "crash"), fault_rule=rule, seed=rule) for rule in rules]
    (tmp_path / "both.jsonl").write_bytes(b"".join(map(encode_replay, replays)))
    rows = json.loads(callbreak("rate", tmp_path / "both.jsonl", "--json").stdout)
    assert rows[-1]["name"] == "north"
    assert [result.entries[0].total for result in rated] == [-400, 10]


def spying(seen):
    def apply(ratings, result):
        seen.append(result)
        return apply_set(ratings, result)

    return apply
