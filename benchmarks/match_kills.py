"""What a killed referee leaves behind: python -m benchmarks.match_kills

Each referee plays matches without end, and is killed at a random early moment, most often while
its sandboxes start. This process adopts all orphans, so any that lives on is seen here.
"""

import argparse
import ctypes
import os
import random
import signal
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.match_bots import write_bot
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bots import Bot, build_bot
from callbreak_arena.referee.play import play_match
from callbreak_arena.rules import Rules
from callbreak_sandbox.host import isolation_in_use

_SET_CHILD_SUBREAPER = 36
_GRACE_S = 10


def children() -> set[int]:
    return set(map(int, Path("/proc/thread-self/children").read_text().split()))


def kill_a_referee(bot: Bot, after_s: float) -> None:
    referee = os.fork()
    if not referee:
        try:
            while True:
                play_match([bot] * 4, Rules(), Limits(), "benchmark")
        finally:
            os._exit(1)
    time.sleep(after_s)
    os.kill(referee, signal.SIGKILL)
    if os.waitpid(referee, 0)[1] != signal.SIGKILL:
        raise SystemExit("A referee failed by itself.")


def end_leftovers(own: set[int]) -> list[str]:
    """The names of the orphans that do not end by themselves."""
    deadline = time.monotonic() + _GRACE_S
    while (orphans := children() - own) and time.monotonic() < deadline:
        if not [pid for pid in orphans if os.waitpid(pid, os.WNOHANG)[0]]:
            time.sleep(0.002)
    names = [Path(f"/proc/{pid}/comm").read_text().strip() for pid in orphans]
    for pid in orphans:
        os.kill(pid, signal.SIGKILL)
        with suppress(ChildProcessError):
            os.waitpid(pid, 0)
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--within-ms", type=int, default=100)
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, ctypes.c_long(1))
    chance, left = random.Random(0), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        bot = build_bot("bot", write_bot(Path(scratch), "bot.c"), Path(scratch, "built"))
        play_match([bot] * 4, Rules(), Limits(), "benchmark")  # Loads all that a referee needs.
        own = children()
        for _ in range(options.kills):
            kill_a_referee(bot, options.within_ms / 1000 * chance.random() ** 2)
            left.update(end_leftovers(own))
    print(f"Sandbox: {isolation_in_use()}")
    print(f"{options.kills} kills left {left.total()} processes.", dict(left) or "")


if __name__ == "__main__":
    main()
