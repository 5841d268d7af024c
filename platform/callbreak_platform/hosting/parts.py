"""Child processes that are started again when they die, and that never outlive their parent."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

RESTART_SECONDS = 2
STOP_SECONDS = 8


@dataclass
class Part:
    name: str
    command: Sequence[str]
    stop_signal: signal.Signals = signal.SIGTERM
    process: subprocess.Popen[bytes] = field(init=False)
    started_at: float = field(init=False)

    def start(self) -> None:
        # In a group of its own, Ctrl-C reaches only the parent, which stops the parts in order.
        # Not a session, because Linux can ignore `nice` between sessions, and tables rely on it.
        self.process = subprocess.Popen(
            ["setpriv", "--pdeathsig", self.stop_signal.name.removeprefix("SIG"), *self.command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # Celery's banners. Logs go to standard error.
            process_group=0,
        )
        self.started_at = time.monotonic()

    def restart_if_dead(self) -> int | None:
        """Returns the status that it ended with. One that dies as it starts waits a little."""
        status = self.process.poll()
        if status is None or time.monotonic() - self.started_at <= RESTART_SECONDS:
            return None
        self.kill_leftovers()
        self.start()
        return status

    def kill_leftovers(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


def table_host(worker: str) -> Part:
    """Killed outright, so that it never sees its bots die and blames them."""
    command = [sys.executable, "-P", "-m", "callbreak_platform.hosting", "tables", worker]
    return Part("the tables' bots", command, stop_signal=signal.SIGKILL)


def keep_running(part: Part) -> None:
    """For a thread of its own. The part ends when that thread does."""
    part.start()
    while True:
        time.sleep(RESTART_SECONDS)
        part.restart_if_dead()


def end_with_parent() -> None:
    """For a process that `multiprocessing` has started. It holds even if the parent is killed."""

    def wait_and_end() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait_and_end, daemon=True).start()


def stop_parts(parts: Sequence[Part]) -> None:
    for part in parts:
        if part.stop_signal == signal.SIGKILL:
            part.kill_leftovers()  # All at once, so that no child sees its parent go and complains.
        else:
            part.process.send_signal(part.stop_signal)
    deadline = time.monotonic() + STOP_SECONDS
    for part in parts:
        with suppress(subprocess.TimeoutExpired):
            part.process.wait(max(deadline - time.monotonic(), 0))
        part.kill_leftovers()
        part.process.wait()
