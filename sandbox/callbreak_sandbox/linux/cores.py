"""Keeps a match on one core. Its programs take turns, and a turn passes fastest within a core."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def one_core() -> Iterator[None]:
    """Confines this thread, and all that it starts, to a core that no other match has if it can."""
    allowed = os.sched_getaffinity(0)
    policy = os.sched_getscheduler(0)
    with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM) as claim:
        os.sched_setaffinity(0, {_claim_core(claim, allowed)})
        if policy == os.SCHED_OTHER:
            # Whoever writes a line then runs on until it blocks, so a turn costs two switches.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        try:
            yield
        finally:
            if policy == os.SCHED_OTHER:
                os.sched_setscheduler(0, policy, os.sched_param(0))
            os.sched_setaffinity(0, allowed)


def _claim_core(claim: socket.socket, allowed: set[int]) -> int:
    """A claim is a name in the abstract namespace, which lapses however its holder ends."""
    with open("/proc/thread-self/stat", "rb", buffering=0) as stat:
        current = int(stat.read().rpartition(b")")[2].split()[36])
    cores = sorted(allowed, key=lambda core: core != current)
    for sharers in range(8):
        for core in cores:
            with suppress(OSError):
                claim.bind(f"\0callbreak-core-{core}-{sharers}")
                return core
    return cores[0]
