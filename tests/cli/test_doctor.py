"""`doctor`, and the local commands on hosts that have no sandbox."""

import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from callbreak_cli.main import main
from callbreak_sandbox.languages import LANGUAGES
from tests.cli.test_match import BOT
from tests.container import in_container

# What macOS or Windows lacks. Django and Celery are hidden too, since no local command needs them.
ELSEWHERE = """
import os, select, signal, sys
import psutil  # It has a half for each system, and here that is the one for Linux.
for name in "fcntl resource pwd grp termios pyseccomp django celery".split():
    sys.modules[name] = None
for name in "sched_getaffinity sched_setaffinity pidfd_open memfd_create geteuid".split():
    delattr(os, name)
del select.poll, select.epoll, signal.SIGSTOP
"""
HOUSE = ["house:random"] * 3


def callbreak(folder, *arguments, prelude="", under=(), **environment):
    script = f"{prelude}\nfrom callbreak_cli.main import main; main()"
    return subprocess.run(
        [*under, sys.executable, "-c", script, *arguments],
        cwd=folder,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )


@pytest.mark.toolchains
def test_doctor_tries_the_sandbox_and_every_language():
    result = CliRunner().invoke(main, ["doctor"])
    passed = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("ok")]
    assert result.exit_code == 0
    assert passed[:13] == [
        "Sandbox",
        *(each.title.split()[0] for each in LANGUAGES.values()),
        "numpy",
    ]


@pytest.fixture
def refusing_host(tmp_path):
    """No Landlock, and a bubblewrap that fails as it does where user namespaces are denied."""
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n")
    (tmp_path / "unshare").write_text('#!/bin/sh\nshift 3; exec "$@"\n')
    for tool in tmp_path.iterdir():
        tool.chmod(0o755)
    return {"PATH": str(tmp_path), "under": in_container("landlock")}


def test_doctor_says_how_to_mend_what_fails(tmp_path, refusing_host):
    broken = {each.variable: "/bin/false" for each in LANGUAGES.values() if each.key != "python"}
    result = callbreak(tmp_path, "doctor", **refusing_host, **broken)
    assert result.returncode == 1
    for words in [
        "FAILED  Sandbox",
        "No permissions",
        "user namespaces",
        "Landlock",
        "ok      Python",
    ]:
        assert words in result.stdout
    for words in ["FAILED  Rust", "apt install rustc", "missing Redis"]:
        assert words in result.stdout


def test_with_no_sandbox_house_bots_play_and_others_are_refused(tmp_path, refusing_host):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    refused = callbreak(tmp_path, "match", "mine.py", *HOUSE, **refusing_host)
    assert refused.returncode == 2
    assert "No permissions" in refused.stderr
    assert "--no-sandbox" in refused.stderr
    assert not (tmp_path / "ran").exists()
    played = callbreak(tmp_path, "match", "house:steady", *HOUSE, **refusing_host)
    assert (played.returncode, "Fault" in played.stdout) == (0, False)


def test_the_local_commands_run_without_what_only_linux_has(tmp_path):
    (tmp_path / "mine.py").write_text(BOT)
    (tmp_path / "broken.py").write_text("raise ValueError('oops')")
    bots = ["mine.py", "broken.py", *HOUSE[:2]]
    played = callbreak(tmp_path, "match", *bots, "--no-sandbox", "--out=out", prelude=ELSEWHERE)
    assert (played.returncode, played.stdout.count("Fault")) == (0, 1), played.stderr
    assert "ValueError: oops" in played.stderr
    assert callbreak(tmp_path, "verify", "out", prelude=ELSEWHERE).returncode == 0
    refused = callbreak(tmp_path, "match", *bots, prelude=ELSEWHERE)
    assert (refused.returncode, "--no-sandbox" in refused.stderr) == (2, True)


@pytest.mark.toolchains
def test_a_compiled_bot_builds_and_runs_without_what_only_linux_has(tmp_path):
    result = callbreak(tmp_path, "doctor", "--no-sandbox", prelude=ELSEWHERE)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "ok      C++" in result.stdout
