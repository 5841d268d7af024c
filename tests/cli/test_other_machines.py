import os
import subprocess
import sys

from callbreak_cli import jobs
from tests.cli.command_line import write_bot
from tests.live_site import CALLBREAK


def test_output_that_is_redirected_in_cp1252_keeps_every_name(tmp_path):
    (tmp_path / "short.toml").write_text("rounds = 1")
    bot = write_bot(tmp_path / "हुकुम♠.py")
    line = [*CALLBREAK, "match", bot, *["house:simple"] * 3, "--rules", tmp_path / "short.toml"]
    said = subprocess.check_output(line, env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert "हुकुम♠" in said.decode()


def test_windows_gets_no_more_jobs_than_its_pool_takes(monkeypatch):
    assert jobs.jobs_at_once(64, 100, []) == 64
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        at_once = jobs.jobs_at_once(64, 100, [])
    assert at_once == 61
