"""Keeps a match on one core. Its programs take turns, and a turn passes fastest within a core.

A match claims its core by a name in the abstract namespace of sockets, which lapses however its
holder ends. Programs start side by side, so for that they borrow cores that no match has claimed.
"""

import itertools
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

_MOST_BORROWED = 3


class Cores(NamedTuple):
    """Where a sandbox is built, where its program starts and ends, and where it takes turns."""

    build: set[int]
    start: int
    home: int


@contextmanager
def one_core() -> Iterator[Iterator[Cores]]:
    """Confines this thread and all that it starts. Gives the cores for each program in turn."""
    allowed = os.sched_getaffinity(0)
    policy = os.sched_getscheduler(0)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as claim:
        home = _claim_core(claim, allowed)
        cores = [*itertools.islice(filter(_is_free, allowed - {home}), _MOST_BORROWED), home]
        try:
            os.sched_setaffinity(0, {home})
            if policy == os.SCHED_OTHER:
                # Whoever writes a line then runs on until it blocks, so a turn costs two switches.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            yield (Cores(set(cores), start, home) for start in itertools.cycle(cores))
        finally:
            if policy == os.SCHED_OTHER:
                os.sched_setscheduler(0, policy, os.sched_param(0))
            os.sched_setaffinity(0, allowed)


@contextmanager
def spread_out(cores: Cores) -> Iterator[None]:
    """A process that is started in this block may run on any of the borrowed cores."""
    os.sched_setaffinity(0, cores.build)
    try:
        yield
    finally:
        os.sched_setaffinity(0, {cores.home})


def move(thread: int, core: int) -> None:
    with suppress(OSError):  # It has ended, or keeps the one core that it had.
        os.sched_setaffinity(thread, {core})


def _name(core: int, sharers: int) -> str:
    return f"\0callbreak-core-{core}-{sharers}"


def _claim_core(claim: socket.socket, allowed: set[int]) -> int:
    """The core with the fewest matches, and among those the one that the kernel has chosen."""
    with open("/proc/thread-self/stat", "rb", buffering=0) as stat:
        current = int(stat.read().rpartition(b")")[2].split()[36])
    cores = sorted(allowed, key=lambda core: core != current)
    for sharers in range(8):
        for core in cores:
            with suppress(OSError):
                claim.bind(_name(core, sharers))
                return core
    return cores[0]


def _is_free(core: int) -> bool:
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        return probe.connect_ex(_name(core, 0)) != 0
