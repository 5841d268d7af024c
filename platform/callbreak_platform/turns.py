"""Whose turn it is for something scarce: a worker's slot, a thread, a search or a hint.

There is one rule. Whoever has used the least goes first, and among equals one payer's first
request goes before another's second.
"""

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

REMEMBERED_SECONDS = 30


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
        # When each turn ended, whose it was, and how many microseconds it took.
        self._recent: deque[tuple[float, Payer, int]] = deque()
        # Their sum for each group.
        self._used: Counter[Payer] = Counter()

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
            self._end(payer, began)

    def in_order(self, waiting: Iterable[Item], payer_of: Callable[[Item], Payer]) -> list[Item]:
        """As they would be served, by what their payers have used here lately."""
        with self._changed:
            used, running = self._used.copy(), self._running.copy()
        return in_turn(waiting, payer_of, lambda payer: [used[g] for g in _groups(payer)], running)

    def backlog(self, payer: Payer) -> float:
        """How many seconds this payer's waiting turns will take, if each is like its last."""
        with self._changed:
            last = next((took for _, whose, took in reversed(self._recent) if whose == payer), 0)
            return last / 1e6 * sum(ticket.payer == payer for ticket in self._waiting)

    def _next(self) -> _Ticket | None:
        if len(self._running) >= self._at_once:
            return None
        served = {payer[0] for payer in self._running}
        free = [ticket for ticket in self._waiting if ticket.payer[0] not in served]
        return next(iter(self.in_order(free, lambda ticket: ticket.payer)), None)

    def _end(self, payer: Payer, began: float) -> None:
        now = time.monotonic()
        took = round((now - began) * 1e6)
        with self._changed:
            self._running.remove(payer)
            self._recent.append((now, payer, took))
            self._used.update(dict.fromkeys(_groups(payer), took))
            while self._recent[0][0] < now - REMEMBERED_SECONDS:
                _, payer, took = self._recent.popleft()
                self._used -= Counter(dict.fromkeys(_groups(payer), took))
            self._changed.notify_all()


def _groups(payer: Payer) -> list[Payer]:
    return [payer[:size] for size in range(1, len(payer) + 1)]
