"""Tells a program's own sleep from its waiting for a core, which is the host's doing.

A thread's state at one moment is not enough. On a busy host, one that naps for microseconds is
nearly always found in the queue for a core. So this goes by the kernel's sums of each thread's time
on a core and in the queue, and what they leave unexplained is sleep.

The sums also leave out time that a virtual machine's own host kept from it. So nothing counts as
sleep while some thread has stayed awake, which the kernel's count of its sleeps shows exactly.
"""

import re
import time

from callbreak_sandbox.linux.proc import read_proc
from callbreak_sandbox.metering.tree import Thread

# Waiting for a core or a disk counts a little, so that all ends.
_FOR_A_CORE, _FOR_A_DISK = 0.01, 0.05
_SLEEPS = re.compile(rb"\nvoluntary_ctxt_switches:\s(\d+)")


class Sleep:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Call this when a turn starts. What came before it is not the program's waiting."""
        self._busy_ns: dict[str, int] = {}
        self._since_ns = self._unexplained_ns = 0
        # The threads that were awake when sleep was last counted, and how often each had slept.
        self._awake: set[tuple[str, bytes]] = set()

    def excuse(self, seconds: float) -> None:
        """The watcher has held it up for so long."""
        self._unexplained_ns -= int(seconds * 1e9)

    def idleness(self, threads: list[Thread]) -> float:
        """How much of the time since the last call counts as waiting."""
        now_ns, before = time.monotonic_ns(), self._busy_ns
        gap_ns, self._since_ns = now_ns - self._since_ns, now_ns
        self._busy_ns = after = {thread.folder: _busy_ns(thread) for thread in threads}
        seen = min(map(_idleness, threads), default=1.0)
        # A thread that has ended takes its sums with it, and some kernels keep none.
        if not any(before.values()) or before.keys() - after.keys() or seen == _FOR_A_DISK:
            self._unexplained_ns = 0
            return seen
        busy_ns = sum(after.values()) - sum(before.values())
        self._unexplained_ns = max(self._unexplained_ns + gap_ns - busy_ns, 0)
        # A stay in the queue is added to the sum only when it ends, so one may be under way.
        queued = [thread.folder for thread in threads if thread.state == b"R"]
        if any(after[each] == before.get(each) for each in queued):
            return _FOR_A_CORE
        if self._one_stayed_awake(queued):
            self._unexplained_ns = min(self._unexplained_ns, gap_ns)
            return _FOR_A_CORE
        slept_ns = min(max(self._unexplained_ns - (gap_ns if queued else 0), 0), gap_ns)
        self._unexplained_ns -= slept_ns
        return max(slept_ns / max(gap_ns, 1), _FOR_A_CORE)

    def _one_stayed_awake(self, queued: list[str]) -> bool:
        before = self._awake
        self._awake = {
            (folder, sleeps)
            for folder in queued
            for sleeps in _SLEEPS.findall(read_proc(f"{folder}/status", short=True))
        }
        return not before.isdisjoint(self._awake)


def _busy_ns(thread: Thread) -> int:
    return sum(map(int, read_proc(f"{thread.folder}/schedstat", short=True).split()[:2]))


def _idleness(thread: Thread) -> float:
    if thread.state == b"R":
        return _FOR_A_CORE
    # A parent in vfork is in the same state as a reader of a disk.
    return _FOR_A_DISK if thread.state == b"D" and not thread.children else 1.0
