"""Runs small Python scripts in the real sandbox, and finds what they leave on the host."""

import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from callbreak_sandbox.programs import Program
from callbreak_sandbox.running import StoppedError, watching

PRELUDE = """\
import os, signal, sys, time
def burn(ms):
    until = time.thread_time() + ms / 1000
    while time.thread_time() < until:
        pass
def refusal(action, *arguments):
    try:
        action(*arguments)
    except OSError as error:
        import errno
        return errno.errorcode[error.errno]
"""
STAY = "\nprint('done')\ntime.sleep(60)"


class Outcome(NamedTuple):
    text: str
    stopped: str | None
    ms: float


def launch_of(script, memory_mib=256, sandboxed=True):
    files = {"bot.py": (PRELUDE + textwrap.dedent(script)).encode()}
    return Program("python", ("-S", "bot.py"), files, sandboxed).launch(memory_mib, {})


class Talk:
    """A program whose turn ends when it prints "done"."""

    def __init__(self, watch, launch):
        self.heard = bytearray()
        self.running = watch.start(launch, lambda stream, chunk: self.heard.extend(chunk))

    def turn(self, allowance_ms=10_000):
        self.heard.clear()
        self.running.refill(allowance_ms)
        self.running.send(b"\n")
        ms, stopped = 0, None
        try:
            ms = self.running.take_turn(lambda: self.heard.endswith(b"done\n"), allowance_ms)
        except StoppedError as error:
            stopped = error.reason
        return Outcome(self.heard.decode().removesuffix("done\n").strip(), stopped, ms)


def run(script, allowance_ms=10_000, **options):
    script = f"{textwrap.dedent(script)}\nprint('done')\ntime.sleep(60)"
    with watching() as watch:
        return Talk(watch, launch_of(script, **options)).turn(allowance_ms)


def printed(script, **options):
    outcome = run(script, **options)
    assert outcome.stopped is None, outcome
    return outcome.text


def python_under(kind, script, **options):
    """Another referee, which has the names of this module and uses one kind of isolation."""
    start = (
        "from callbreak_sandbox import choice\nfrom tests.sandbox.scripts import *\n"
        f"choice.choose = lambda: choice.Choice({kind!r}, None)\n"
    )
    line = [sys.executable, "-c", start + script]
    return subprocess.Popen(line, cwd=Path(__file__).parents[2], **options)


def processes_with(mark):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if mark.encode() in path.read_bytes():
                found.append(int(path.parent.name))
    return found


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(condition())
