"""A bot's log gives the cure for what went wrong, and no cure for something else."""

import pytest

from callbreak_arena.referee import program_seat
from callbreak_arena.referee.bots import build_bot
from callbreak_arena.referee.portability import landlock_warnings
from callbreak_sandbox.programs import Program
from tests.arena.referee.test_play import play_alone
from tests.cli.command_line import write_bot

either_way = pytest.mark.parametrize("sandboxed", [True, False], ids=["sandbox", "no sandbox"])


@pytest.fixture
def log_of(tmp_path):
    def play(files, sandboxed=True, startup_ms=200):
        (tmp_path / "bot").mkdir()
        for name, text in files.items():
            (tmp_path / "bot" / name).write_text(text)
        bot = build_bot("mine", tmp_path / "bot", tmp_path / "built", sandboxed=sandboxed)
        return play_alone(bot, startup_ms=startup_ms).logs[0]

    return play


@either_way
def test_a_bot_that_reads_all_of_its_input_is_told_to_read_a_line(log_of, sandboxed):
    log = log_of({"bot.py": "import sys; sys.stdin.read()"}, sandboxed)
    assert "Read one line at a time" in log
    assert "flush" not in log


@pytest.mark.toolchains
def test_so_is_one_in_a_compiled_language(log_of):
    source = "#include <stdio.h>\nint main() { while (getchar() != EOF); }"
    assert "Read one line at a time" in log_of({"bot.c": source}, startup_ms=100)


@pytest.mark.toolchains
@either_way
def test_a_bot_that_was_computing_is_not_told_to_flush(log_of, sandboxed):
    log = log_of({"bot.c": "int main() { for (;;); }"}, sandboxed, startup_ms=500)
    assert "still computing" in log
    assert "flush" not in log
    assert "one line" not in log


@pytest.mark.parametrize(
    ("more", "wanted"), [({}, "cardlib"), ({"requirements.txt": "cardlib"}, "-r requirements.txt")]
)
def test_a_missing_library_gets_the_command_that_puts_it_in_the_upload(log_of, more, wanted):
    # A plain import of a listed library is refused before any match.
    log = log_of({"bot.py": "__import__('cardlib.tricks')", **more}, startup_ms=5000)
    assert "put the library in the upload" in log
    assert f"pip install --target . {wanted}\n" in log


def test_a_missing_part_of_a_module_is_not_taken_for_a_library(log_of):
    log = log_of({"bot.py": "import json.tricks"}, startup_ms=5000)
    assert "ModuleNotFoundError" in log
    assert "pip" not in log


def test_a_forgotten_breakpoint_is_passed_over_in_a_match(tmp_path):
    source = write_bot(tmp_path / "bot.py", card="breakpoint()")
    assert play_alone(build_bot("mine", source, tmp_path / "built")).replay.faults == []


@pytest.mark.parametrize("kind", ["namespaces", "landlock"])
def test_a_fault_under_landlock_names_the_calls_that_fail_there(log_of, monkeypatch, kind):
    monkeypatch.setattr(program_seat, "isolation_in_use", lambda: kind)
    log = log_of({"bot.py": "raise SystemExit('forkserver')"}, startup_ms=5000)
    assert ("uses forkserver" in log) == (kind == "landlock")


def test_a_call_is_named_once_and_not_for_a_library_that_pip_installed(tmp_path):
    (tmp_path / "lib-1.dist-info").mkdir()
    (tmp_path / "lib-1.dist-info" / "RECORD").write_text("lib/pool.py,sha256=0,10\r\n")
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "pool.py").write_text("forkserver")
    for name in ("A.JAVA", "B.java"):
        (tmp_path / name).write_text("clock.getCurrentThreadUserTime()", encoding="utf-16")
    assert landlock_warnings(Program("python", (), tmp_path)) == []
    (warning,) = landlock_warnings(Program("java", (), tmp_path))
    assert "A.JAVA" in warning
    assert "Use ThreadMXBean.getCurrentThreadCpuTime()" in warning
