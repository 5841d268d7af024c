import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.replays.files import read_replays
from callbreak_arena.replays.verify import verify
from callbreak_cli.commands import match as match_command
from callbreak_cli.main import main
from callbreak_sandbox.errors import SandboxError
from tests.sandbox.scripts import eventually, processes_with

BOT = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    print("got", request["type"], file=sys.stderr)
    answers = {"start": {"ready": True}, "call": {"call": 2}}
    if request["type"] == "play":
        print(json.dumps({"card": request["legal"][0]}))
    elif request["type"] in answers:
        print(json.dumps(answers[request["type"]]))
"""
FOUR = ["mine.py"] * 4


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(BOT)
    Path("short.toml").write_text("rounds = 1")


def match(*arguments):
    return CliRunner().invoke(main, ["match", "--rules", "short.toml", *arguments])


def replays():
    found = list(read_replays(Path("out.jsonl")))
    for replay in found:
        verify(replay)
    return found


def test_a_match_prints_its_score_sheet_and_writes_its_replay_and_logs():
    limits = ["--startup-ms", "5000", "--round-ms", "900", "--memory-mib", "200"]
    result = match(*FOUR[:3], "House:Steady", "--out", "out.jsonl", "--logs", "a/logs", *limits)
    (replay,) = replays()
    rows = [line.split() for line in result.stdout.splitlines()]
    assert result.exit_code == 0
    assert rows[0] == ["Round", "mine", "mine", "mine", "house:steady"]
    assert ["Total", *map(str, replay.totals)] in rows
    assert ["Seed:", replay.seed] in rows
    assert len(replay.seed) == 32
    assert (replay.limits.startup_ms, replay.limits.round_ms, replay.limits.memory_mib) == (
        5000,
        900,
        200,
    )
    assert sorted(os.listdir("a/logs")) == [f"seat-{seat}.log" for seat in range(4)]
    assert "trick 13 ===\ngot play" in Path("a/logs/seat-2.log").read_text()


def test_a_seed_gives_the_same_games_in_the_same_order_however_many_jobs_play_them():
    runs = []
    for jobs in ("1", "2"):
        options = ["--seed", "तास", "--games", "3", "--jobs", jobs, "--logs", "logs"]
        result = match(*FOUR, *options, "--out", "out.jsonl")
        runs.append((result.stdout, [(replay.seed, replay.totals) for replay in replays()]))
    assert runs[0] == runs[1]
    seeds = [seed for seed, _ in runs[0][1]]
    assert (seeds[0], len(set(seeds))) == ("तास", 3)
    mean = sum(totals[0] for _, totals in runs[0][1]) / 3
    assert runs[0][0].splitlines()[1].split()[:3] == ["mine", "0", f"{mean:.2f}"]
    assert Path("logs/game-3/seat-0.log").exists()


def test_the_bot_in_the_docs_plays_with_no_fault():
    page = (Path(__file__).parents[2] / "docs" / "bots.md").read_text()
    Path("mine.py").write_text(page.split("```python\n")[1].split("```")[0])
    match(*FOUR, "--out", "out.jsonl")
    assert replays()[0].faults == []


def test_listed_deals_are_played_until_they_run_out():
    hands = SeededDeals("any").hands(1, 0)
    Path("deals.json").write_text(json.dumps({"first_dealer": 2, "deals": [hands]}))
    match(*FOUR, "--deals", "deals.json", "--out", "out.jsonl")
    (replay,) = replays()
    assert (replay.seed, replay.rounds[0].dealer, replay.rounds[0].hands) == (None, 2, hands)
    result = match(*FOUR, "--deals", "deals.json", "--rules", "quick", "--out", "out.jsonl")
    assert (result.exit_code, "ran out in round 2" in result.stderr) == (2, True)
    assert replays() == [replay]


def test_a_match_with_a_fault_was_still_played_and_shows_why():
    Path("old").mkdir()
    Path("old/mine.py").write_text("raise ValueError('\\x1b]0;title\\x07 oops')")
    result = match("old/mine.py", *FOUR[:3])
    assert result.exit_code == 0
    assert "Fault: seat 0 (old/mine.py), crash at the start" in result.stdout
    assert "count as the worst possible score" in result.stdout
    assert "oops" in result.stderr
    assert "\x1b" not in result.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (FOUR[:3], "four bots, not 3"),
        (["gone.py", *FOUR[:3]], "no file or folder gone.py"),
        (["house:nobody", *FOUR[:3]], "no house:nobody"),
        (["short.toml", *FOUR[:3]], "'short.toml' is in no language"),
        ([*FOUR, "--rules", "bridge"], "neither a rules file nor a preset"),
        ([*FOUR, "--deals", "mine.py"], "not valid JSON"),
        ([*FOUR, "--games", "0"], "--games"),
        ([*FOUR, "--round-ms", "-5"], "--round-ms"),
        ([*FOUR, "--seed", "\udcff"], "plain text"),
        ([*FOUR, "--out", "gone/out.jsonl"], "no folder gone"),
        ([*FOUR, "--out", "./mine.py"], "would overwrite"),
        ([*FOUR, "--out", "short.toml"], "would overwrite"),
        ([*FOUR, "--logs", "mine.py"], "is a file"),
    ],
)
def test_input_that_cannot_be_used_exits_with_2_and_names_the_cause(arguments, cause):
    result = match(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert Path("mine.py").read_text() == BOT


@pytest.mark.parametrize("name", ["bot.py", "data/weights.json"])
def test_replays_never_overwrite_a_file_of_a_bots_folder(name):
    Path("bot/data").mkdir(parents=True)
    Path("bot/bot.py").write_text(BOT)
    Path("bot/data/weights.json").write_text('{"ace": 1}')
    before = Path("bot", name).read_text()
    result = match("bot", *FOUR[:3], "--out", f"bot/{name}")
    assert (result.exit_code, Path("bot", name).read_text()) == (2, before)
    assert "would overwrite" in result.stderr


def test_replays_can_go_in_the_new_folder_of_logs():
    assert match(*FOUR, "--logs", "run", "--out", "run/out.jsonl").exit_code == 0
    assert len(list(read_replays(Path("run/out.jsonl")))) == 1


def test_older_replays_in_a_bots_folder_are_replaced():
    Path("bot.py").write_text(BOT)
    for seed in ("older", "newer"):
        assert match(".", *FOUR[:3], "--seed", seed, "--out", "out.jsonl").exit_code == 0
    assert [replay.seed for replay in replays()] == ["newer"]


@pytest.mark.parametrize(("failures", "status"), [(2, 0), (3, 2)])
def test_a_match_that_the_host_spoils_is_played_again(monkeypatch, failures, status):
    play_deals, left = match_command.play_deals, iter(range(failures))

    def on_a_failing_host(*arguments):
        if next(left, None) is not None:
            raise SandboxError("The host failed.")
        return play_deals(*arguments)

    monkeypatch.setattr(match_command, "play_deals", on_a_failing_host)
    assert match(*FOUR).exit_code == status


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_or_bot_outlives_the_command(tmp_path, ending):
    mark = f"{os.getpid()}-{ending}-sleeper"
    Path("slow.py").write_text(f"import os; os.execv('/bin/sleep', [{mark!r}, '60'])")
    line = [
        sys.executable,
        "-m",
        "callbreak_cli",
        "match",
        *["slow.py"] * 4,
        "--games=9",
        "--jobs=2",
    ]
    with subprocess.Popen(
        line,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert eventually(lambda: len(processes_with(mark)) >= 8)
        command.send_signal(ending)
        # The pipe ends only when every worker has.
        assert "Traceback" not in command.communicate(timeout=20)[1]
    assert eventually(lambda: not processes_with(mark))
