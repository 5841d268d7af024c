"""Searches for a short round robin in which no pair meets twice more than another.

There is no formula for most sizes of field. So rounds are added one at a time, greedily, and
whenever the schedule is nearly even, swaps within its rounds try to finish it.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from callbreak_arena.league.dice import Dice
from callbreak_arena.league.season import Table
from callbreak_arena.league.tables import Meetings, seat_round

Schedule = list[list[Table]]

_SWAPS_A_ROUND = 250
# How often a swap is made at random, which gets the search out of a dead end.
_RESTLESSNESS = 0.03


@lru_cache(maxsize=32)
def schedule(count: int, at_least: int = 1) -> Schedule:
    """For the bots 0 to `count` - 1. Asking for a schedule's own length gives the same one."""
    search = _Search(count)
    while not (search.even_out() and len(search.rounds) >= at_least):
        search.add_round()
    return search.rounds


class _Swap(NamedTuple):
    bot: int
    table: Table
    other: int
    other_table: Table


class _Search:
    def __init__(self, count: int) -> None:
        self.count = count
        self.rng = Dice(count)
        self.meetings = Meetings(count)
        self.rounds: Schedule = []
        # For each round, each bot's table.
        self.table_of: list[dict[int, Table]] = []
        self.pairs = list(combinations(range(count), 2))
        # In an even schedule of this length, every pair meets this often or once more.
        self.least = 1

    def add_round(self) -> None:
        met = self.meetings.met
        price = [0] * self.least + [20**above for above in range(len(self.rounds) + 1)]
        cost = [[price[times] for times in row] for row in met]
        order = sorted(range(self.count), key=lambda bot: (sum(cost[bot]), self.rng.random()))
        tables = seat_round(order, cost, self.meetings.house, bearable=1)
        self.rounds.append(tables)
        self.table_of.append({bot: table for table in tables for bot in table})
        self.meetings.add(tables)
        self.least = max(sum(map(sum, met)) // (2 * len(self.pairs)), 1)

    def even_out(self) -> bool:
        """Whether the rounds so far could be made even."""
        met = self.meetings.met
        if sum(map(sum, met)) < 2 * len(self.pairs):
            return False
        uneven = {(a, b) for a, b in self.pairs if self._miss(met[a][b])}
        for _ in range(_SWAPS_A_ROUND if len(uneven) < 2 * self.count else 0):
            if not uneven:
                break
            if swap := self._choose_swap(*self.rng.choice(sorted(uneven))):
                touched = set(combinations(sorted(swap.table + swap.other_table), 2))
                self._make(swap)
                uneven = uneven - touched | {(a, b) for a, b in touched if self._miss(met[a][b])}
        return not uneven

    def _miss(self, times: int) -> int:
        return max(self.least - times, times - self.least - 1, 0)

    def _choose_swap(self, a: int, b: int) -> _Swap | None:
        swaps = [swap for swap in (*self._swaps(a, b), *self._swaps(b, a)) if self._is_fair(swap)]
        if not swaps:
            return None
        self.rng.shuffle(swaps)
        if self.rng.random() < _RESTLESSNESS:
            return swaps[0]
        misses = [self._miss(times) for times in range(len(self.rounds) + 2)]
        return min(swaps, key=lambda swap: self._change(swap, misses))

    def _swaps(self, bot: int, partner: int) -> Iterator[_Swap]:
        """The moves of `bot` that bring it to its partner, or away if they meet too often."""
        too_often = self.meetings.met[bot][partner] > self.least
        for table_of in self.table_of:
            table = table_of[bot]
            if (partner in table) == too_often:
                for other in table_of if too_often else table_of[partner]:
                    if other not in table and other != partner:
                        yield _Swap(bot, table, other, table_of[other])

    def _is_fair(self, swap: _Swap) -> bool:
        """Whether house bots stay as evenly shared out as they were."""
        house, gain = self.meetings.house, len(swap.table) - len(swap.other_table)
        return gain == 0 or house[swap.bot] + gain == house[swap.other]

    def _change(self, swap: _Swap, misses: list[int]) -> int:
        met, change = self.meetings.met, 0
        for leaves, table, comes in (swap[:3], (swap.other, swap.other_table, swap.bot)):
            for stays in table:
                if stays != leaves:
                    parted, joined = met[leaves][stays], met[comes][stays]
                    change += misses[parted - 1] - misses[parted]
                    change += misses[joined + 1] - misses[joined]
        return change

    def _make(self, swap: _Swap) -> None:
        bot, table, other, other_table = swap
        table_of = next(each for each in self.table_of if each[bot] is table)
        self.meetings.add([table, other_table], times=-1)
        table[table.index(bot)], other_table[other_table.index(other)] = other, bot
        table_of[bot], table_of[other] = other_table, table
        self.meetings.add([table, other_table])
