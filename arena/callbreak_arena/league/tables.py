"""Splits a field into tables so that bots meet those whom they have met least.

Bots are the numbers 0 to n - 1 here.
"""

from collections.abc import Sequence
from itertools import permutations
from operator import add

from callbreak_arena.league.season import Table


def table_sizes(count: int) -> list[int]:
    """As few tables as will do, with the empty seats spread over them. The shortest come first."""
    tables = -(-count // 4)
    return [(count + table) // tables for table in range(tables)]


class Meetings:
    """How often each two bots have shared a table, and how many house bots each has sat with."""

    def __init__(self, count: int) -> None:
        self.met = [[0] * count for _ in range(count)]
        self.house = [0] * count

    def add(self, tables: Sequence[Table], times: int = 1) -> None:
        for table in tables:
            for bot, other in permutations(table, 2):
                self.met[bot][other] += times
            for bot in table:
                self.house[bot] += times * (4 - len(table))


def seat_round(
    order: Sequence[int], cost: Sequence[Sequence[int]], house: Sequence[int], bearable: int = 0
) -> list[Table]:
    """Tables of a low total `cost`, which is by pair. Ties go to neighbours in `order`.

    Short tables are filled from the end of the order, with those who have sat with the fewest
    house bots. A pair that costs more than `bearable` is parted if a swap can do it.
    """
    left, tables = list(order), []
    for size in table_sizes(len(left)):
        table: Table = []
        added = [0] * len(cost)
        while len(table) < size:
            pool = left
            if size < 4:
                fewest = min(house[bot] for bot in left)
                pool = [bot for bot in reversed(left) if house[bot] == fewest]
            bot = min(pool, key=added.__getitem__)
            left.remove(bot)
            table.append(bot)
            added = list(map(add, added, cost[bot]))
        tables.append(table)
    while _swap_once(tables, cost, house, bearable):
        pass
    return tables


def _swap_once(
    tables: list[Table], cost: Sequence[Sequence[int]], house: Sequence[int], bearable: int
) -> bool:
    def cost_at(table: Table, bot: int, instead_of: int) -> int:
        return sum(cost[bot][other] for other in table if other != instead_of)

    for index, table in enumerate(tables):
        for bot in table:
            if all(cost[bot][other] <= bearable for other in table if other != bot):
                continue
            now = cost_at(table, bot, bot)
            # Near tables first, which in a Swiss round are the near ones in the standings.
            for distance in sorted(range(-index, len(tables) - index), key=abs)[1:]:
                there = tables[index + distance]
                for other in there:
                    if len(there) != len(table) and house[other] != house[bot]:
                        continue
                    after = cost_at(there, bot, other) + cost_at(table, other, bot)
                    if after < now + cost_at(there, other, other):
                        table[table.index(bot)], there[there.index(other)] = other, bot
                        return True
    return False
