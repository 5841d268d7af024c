"""Counts the processor time of everything in a sandbox, with no cgroup to ask.

A living process has an exact clock, and one that was waited for is in its parent's account. But a
child whose parent ignores SIGCHLD ends without trace. It is charged what it had used when last
seen, and the part of the time since then that nothing else explains. Children too short-lived to
be seen are paid for by those that are: one is caught at work in proportion to the time they take.
"""

import time

from callbreak_sandbox.linux.proc import own_ns
from callbreak_sandbox.metering.tree import Member, Thread, reaped_ns, walk

# The most that is charged between two looks for a child that has vanished.
_LONGEST_GAP_NS = 30_000_000


class Clock:
    def __init__(self, init: int, main: int) -> None:
        self._init, self.main = init, main
        self.members: dict[int, Member] = {}
        # Whether the last look found one thread and no helpers.
        self.is_solitary = False
        # When the program was last seen, or let run again.
        self.since_ns = time.monotonic_ns()
        self._reaped_seen_ns = self._lost_ns = self._total_ns = 0
        # The launcher's own work is not the program's.
        self._start_ns = self._main_ns = own_ns(main) or 0
        self._reading_ns = 0
        # Nor is that of the programs which this init had before.
        self._earlier_ns = reaped_ns(init)

    def used_ns(self) -> int:
        """The last look, and what the main process has used since."""
        since_look = (own_ns(self.main) or self._main_ns) - self._main_ns
        self._reading_ns = max(self._reading_ns, self._total_ns + since_look)
        return self._reading_ns

    def has_moved(self) -> bool:
        """Whether any process of the last look has run since, and so could have started others."""
        members = self.members.items()
        return any(own_ns(pid) != each.own_ns for pid, each in members if pid != self._init)

    def look(self) -> None:
        before, now_ns = self.members, time.monotonic_ns()
        after = walk(self._init, before)
        if before.keys() - after.keys():
            # Read the parents again: by now they have the account of each child that they reaped.
            for _ in range(3):
                earlier, after = after, walk(self._init, after)
                if earlier.keys() <= after.keys():
                    break
            self._settle(before, after, min(now_ns - self.since_ns, _LONGEST_GAP_NS))
        self.members, self.since_ns = after, now_ns
        self.is_solitary = sum(len(member.threads) for member in after.values()) == 2
        living_ns = sum(member.own_ns for pid, member in after.items() if pid != self._init)
        ended_ns = sum(member.reaped_ns for member in after.values()) - self._earlier_ns
        ended_ns = max(ended_ns, self._reaped_seen_ns)
        self._total_ns = living_ns + ended_ns + self._lost_ns - self._start_ns
        if self.main in after:
            self._main_ns = after[self.main].own_ns

    def _settle(self, before: dict[int, Member], after: dict[int, Member], gap_ns: int) -> None:
        gone = [member for pid, member in before.items() if pid not in after]
        seen_ns = sum(member.own_ns for member in gone)
        # Reaped time is rounded to ticks, but reaped page faults are exact.
        faults_due = sum(member.own_faults for member in gone) + _reaped_faults(before)
        if _reaped_faults(after) >= max(faults_due, _reaped_faults(before) + 1):
            self._reaped_seen_ns += seen_ns
            return
        self._lost_ns += seen_ns + sum(member.reaped_ns for member in gone)
        self._reaped_seen_ns -= sum(member.reaped_ns for member in gone)
        if any(thread.state in b"RT" for member in gone for thread in member.threads):
            explained_ns = sum(
                member.own_ns - (before[pid].own_ns if pid in before else 0)
                for pid, member in after.items()
            )
            self._lost_ns += max(gap_ns - explained_ns, 0)

    def threads(self) -> list[Thread]:
        """Going by the last look."""
        return [thread for member in self.members.values() for thread in member.threads]


def _reaped_faults(members: dict[int, Member]) -> int:
    return sum(member.reaped_faults for member in members.values())
