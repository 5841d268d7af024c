"""Does many jobs on several cores, and gives their results in order with flat memory."""

import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from callbreak_arena.referee.bots import Bot
from callbreak_sandbox.errors import SandboxError

# A job that the host spoils is void, and is done this many times in all.
ATTEMPTS = 3
# The exit status after Ctrl-C.
INTERRUPTED = 130
# Python refuses a larger pool of processes there.
_MOST_ON_WINDOWS = 61

Job = TypeVar("Job")
Result = TypeVar("Result")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def jobs_at_once(asked: int | None, count: int, bots: Iterable[Bot]) -> int:
    if any(bot.takes_host_port for bot in bots):
        return 1
    most = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
    return min(asked or usable_cores(), most)


def _until_not_void(work: Callable[[Job], Result], job: Job) -> Result:
    for _ in range(ATTEMPTS - 1):
        with suppress(SandboxError):
            return work(job)
    return work(job)


def in_order(
    work: Callable[[Job], Result], jobs: Iterable[Job], at_once: int
) -> Generator[Result, None, None]:
    """`work` and the jobs must pickle. Closing the generator ends the workers."""
    work = partial(_until_not_void, work)
    if at_once == 1:
        yield from map(work, jobs)
        return
    jobs = iter(jobs)
    # A fork starts at once, but is safe only on Linux and with no other thread.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    pool = ProcessPoolExecutor(at_once, multiprocessing.get_context(method), _follow_parent)
    try:
        ahead = deque(pool.submit(work, job) for job in itertools.islice(jobs, 4 * at_once))
        while ahead:
            result = ahead.popleft().result()
            ahead.extend(pool.submit(work, job) for job in itertools.islice(jobs, 1))
            yield result
    except BrokenExecutor:
        raise SandboxError("A process that was playing matches was killed.") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does, however that ends."""

    def wait_and_end() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_end, daemon=True).start()
