"""Whose turn it is for something scarce: a worker's slot, a thread, a search or a hint.

There is one rule. Whoever has used the least goes first, and among equals one payer's first
request goes before another's second.
"""

import math
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
# A group and then one of its members, such as an address and a person there. The groups share
# first, so that pretending to be many people gains nothing against other addresses.
Payer = tuple[object, ...]


def in_turn(
    waiting: Iterable[Item],
    payer_of: Callable[[Item], Key],
    used: Callable[[Key], Any],
    running: Iterable[Key] = (),
) -> list[Item]:
    """`waiting` has the oldest first. `running` has the payer of each that is being served."""
    taken, places = Counter(running), []
    for item in waiting:
        payer = payer_of(item)
        places.append(((used(payer), taken[payer]), item))
        taken[payer] += 1
    return [item for _, item in sorted(places, key=lambda place: place[0])]


class RecentUse:
    """How long each payer, and each group, has been served lately. It has no lock of its own."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        # When each turn ended, whose it was, and how many microseconds it took.
        self._turns: deque[tuple[float, Payer, int]] = deque()
        self._sums: Counter[Payer] = Counter()

    def add(self, payer: Payer, seconds: float) -> None:
        now, took = time.monotonic(), math.ceil(seconds * 1e6)
        self._turns.append((now, payer, took))
        self._sums.update(dict.fromkeys(_groups(payer), took))
        while self._turns[0][0] < now - self._seconds:
            _, payer, took = self._turns.popleft()
            for group in _groups(payer):
                self._sums[group] -= took
                if not self._sums[group]:
                    del self._sums[group]

    def of(self, payer: Payer) -> list[float]:
        """In seconds: its group's, and then its own."""
        return [self._sums[group] / 1e6 for group in _groups(payer)]

    def last(self, payer: Payer) -> float:
        return next((took / 1e6 for _, whose, took in reversed(self._turns) if whose == payer), 0)


@dataclass(eq=False)
class _Ticket:
    payer: Payer


class Turns:
    """Serves this process's threads in turn, a few `at_once`, and never two of one group."""

    def __init__(self, at_once: int = 1) -> None:
        self._at_once = at_once
        self._changed = threading.Condition()
        self._waiting: list[_Ticket] = []
        self._running: list[Payer] = []
        self._use = RecentUse(seconds=30)

    @contextmanager
    def take(self, payer: Payer) -> Iterator[None]:
        ticket = _Ticket(payer)
        with self._changed:
            self._waiting.append(ticket)
            self._changed.wait_for(lambda: self._next() is ticket)
            self._waiting.remove(ticket)
            self._running.append(payer)
            self._changed.notify_all()
        began = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._running.remove(payer)
                self._use.add(payer, time.monotonic() - began)
                self._changed.notify_all()

    def in_order(self, waiting: Iterable[Item], payer_of: Callable[[Item], Payer]) -> list[Item]:
        """As they would be served, by what their payers have used here lately."""
        waiting = list(waiting)  # A query must not run under the lock.
        with self._changed:
            return in_turn(waiting, payer_of, self._use.of, self._running)

    def backlog(self, payer: Payer) -> float:
        """How many seconds this payer's waiting turns will take, if each is like its last."""
        with self._changed:
            return self._use.last(payer) * sum(ticket.payer == payer for ticket in self._waiting)

    def _next(self) -> _Ticket | None:
        if len(self._running) >= self._at_once:
            return None
        served = {payer[0] for payer in self._running}
        free = [ticket for ticket in self._waiting if ticket.payer[0] not in served]
        return next(iter(self.in_order(free, lambda ticket: ticket.payer)), None)


def _groups(payer: Payer) -> list[Payer]:
    return [payer[:size] for size in range(1, len(payer) + 1)]
