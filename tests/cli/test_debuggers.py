"""`rerun --stop-at` with real debuggers, each in a terminal."""

import os
import pty
import re
import select
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.cli.command_line import callbreak, write_bot
from tests.live_site import CALLBREAK

pytestmark = pytest.mark.slow

C_BOT = r"""
#include <stdio.h>
#include <string.h>
static void answer_play(const char *legal, int trick) {
    printf("{\"card\":\"%.2s\"}\n", legal);
}
int main(void) {
    static char line[65536];
    for (int trick = 0; fgets(line, sizeof line, stdin); fflush(stdout)) {
        if (strstr(line, "\"type\":\"start\"")) puts("{\"ready\":true}");
        if (strstr(line, "\"type\":\"call\"")) puts("{\"call\":1}");
        if (strstr(line, "\"type\":\"play\"")) answer_play(strstr(line, "\"legal\"") + 10, ++trick);
    }
}
"""


class Terminal:
    def __init__(self, line, stack):
        self._keys, theirs = pty.openpty()
        stack.callback(os.close, self._keys)
        stack.callback(os.close, theirs)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
        environment = {**os.environ, "TERM": "dumb"}
        self.process = subprocess.Popen(line, env=environment, start_new_session=True, **streams)
        stack.enter_context(self.process)
        stack.callback(self.process.kill)
        self._unread = ""

    def type(self, line):
        os.write(self._keys, f"{line}\n".encode())

    def expect(self, pattern):
        while not (found := re.search(pattern, self._unread)):
            assert select.select([self._keys], [], [], 60)[0], self._unread
            self._unread += os.read(self._keys, 65536).decode(errors="replace")
        self._unread = self._unread[found.end() :]
        return found


@pytest.fixture
def terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("short.toml").write_text("rounds = 1\nmin_call_total = 0")
    callbreak("match", *["house:simple"] * 4, "--rules=short.toml", "--seed=1", "--out=match.json")
    with ExitStack() as stack:
        yield lambda *line: Terminal(line, stack)


RERUN = [*CALLBREAK, "rerun", "match.json", "--seat=0", "--stop-at=1:7", "--no-sandbox"]


def test_breakpoint_opens_pdb_at_the_chosen_request_and_no_earlier(terminal):
    rerun = terminal(*RERUN, write_bot("mine.py", card="breakpoint()"))
    rerun.expect("Press Enter")
    rerun.type("")
    rerun.expect(r"\(Pdb\) ")
    rerun.type("p 'trick', len(request['history']) + 1")
    assert rerun.expect(r"\('trick', (\d+)\)")[1] == "7"
    rerun.type("continue")
    rerun.expect("It answered")
    assert rerun.process.wait(60) == 0


@pytest.mark.toolchains
def test_the_printed_gdb_command_finds_functions_values_and_source(terminal):
    Path("mine.c").write_text(C_BOT)
    rerun = terminal(*RERUN, "mine.c")
    command = shlex.split(rerun.expect(r"(gdb -p .*)\r\n")[1])
    # gdb is not the parent of the bot, so it needs root where Yama limits ptrace.
    gdb = terminal(*command, "-nx", "-iex", "set debuginfod enabled off", "-iex", "set height 0")
    gdb.expect(r"\(gdb\) ")
    gdb.type("break answer_play")
    gdb.type("continue")
    gdb.expect("Continuing")
    rerun.type("")
    assert gdb.expect(r"trick=(\d+)\)")[1] == "7"
    gdb.expect("printf")
    gdb.type("detach")
    rerun.expect("It answered")
    assert rerun.process.wait(60) == 0
