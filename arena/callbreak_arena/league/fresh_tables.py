"""An exact search for a round in which no two bots meet again.

It lists every table of strangers, and looks for some that seat each bot once. A set of bots, or of
such tables, is the bits of one integer. Bots are the numbers 0 to n - 1 here.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from callbreak_arena.league.season import Table
from callbreak_arena.league.tables import Meetings, table_sizes

MAX_FIELD = 40
# For finding a round, and as many again for sharing out its house bots. The clock has no say.
MAX_STEPS = 200_000
# A step counts once more for each of this many tables that it must look through.
_TABLES_A_STEP = 2000


def fresh_round(order: Sequence[int], meetings: Meetings) -> list[Table] | None:
    """With the house bots as evenly shared as such a round allows. `order` is the standings."""
    search = Search(order, meetings)
    found = search.run(search.tables_within(0, max(meetings.house) + 4))
    if found is None:
        return None
    search.steps = 0
    counts = [meetings.house[bot] + 4 - len(table) for table in found for bot in table]
    for width in range(max(counts) - min(counts)):
        for low in range(max(sum(counts) // len(counts) - width, 0), max(counts)):
            fits = low * len(counts) <= sum(counts) <= (low + width) * len(counts)
            if fits and (evener := search.run(search.tables_within(low, low + width))):
                return evener
    return found


class Search:
    def __init__(self, order: Sequence[int], meetings: Meetings) -> None:
        self.order, self.meetings, self.steps = order, meetings, 0
        self.wanted = Counter(table_sizes(len(order)))
        place = {bot: n for n, bot in enumerate(order)}
        tables = [table for size in self.wanted for table in self._strangers([], list(order), size)]
        # Those that are closest in the standings are tried first.
        self.tables = sorted(tables, key=lambda table: _distance(table, place))
        self.of_bot = dict.fromkeys(order, 0)
        self.of_size = dict.fromkeys(self.wanted, 0)
        for n, table in enumerate(self.tables):
            self.of_size[len(table)] |= 1 << n
            for bot in table:
                self.of_bot[bot] |= 1 << n

    def _strangers(self, table: Table, others: list[int], size: int) -> Iterator[Table]:
        if len(table) == size:
            yield table
            return
        for n, bot in enumerate(others):
            unmet = [other for other in others[n + 1 :] if not self.meetings.met[bot][other]]
            yield from self._strangers([*table, bot], unmet, size)

    def tables_within(self, low: int, high: int) -> int:
        """Those after which each of their bots has sat with `low` to `high` house bots."""
        allowed = (1 << len(self.tables)) - 1
        for bot, size in product(self.order, self.wanted):
            if not low <= self.meetings.house[bot] + 4 - size <= high:
                allowed &= ~(self.of_bot[bot] & self.of_size[size])
        return allowed

    def run(self, allowed: int) -> list[Table] | None:
        return self._seat(list(self.order), allowed, dict(self.wanted))

    def _seat(self, left: list[int], allowed: int, wanted: dict[int, int]) -> list[Table] | None:
        if not left:
            return []
        self.steps += 1 + len(self.tables) // _TABLES_A_STEP
        choices = [self.of_bot[bot] & allowed for bot in left]
        if not all(choices) or self._is_overbooked(choices, wanted):
            return None
        # The bot with the fewest tables goes first, so that a dead end shows early.
        untried = min(choices, key=int.bit_count)
        while untried and self.steps < MAX_STEPS:
            table = self.tables[(untried & -untried).bit_length() - 1]
            untried &= untried - 1
            rest = wanted | {len(table): wanted[len(table)] - 1}
            gone = 0 if rest[len(table)] else self.of_size[len(table)]
            for bot in table:
                gone |= self.of_bot[bot]
            found = self._seat([bot for bot in left if bot not in table], allowed & ~gone, rest)
            if found is not None:
                return [list(table), *found]
        return None

    def _is_overbooked(self, choices: list[int], wanted: dict[int, int]) -> bool:
        """Whether the tables of some size have more seats than there are bots who can take them."""
        return len(wanted) > 1 and any(
            sum(1 for each in choices if each & self.of_size[size]) < size * count
            for size, count in wanted.items()
        )


def _distance(table: Table, place: dict[int, int]) -> int:
    return sum((place[a] - place[b]) ** 2 for a, b in combinations(table, 2))


def draw_closer(tables: list[Table], order: Sequence[int], meetings: Meetings) -> None:
    """Swaps bots while that brings tables closer in the standings, and spoils nothing else."""
    place = {bot: n for n, bot in enumerate(order)}

    def swap_once(here: Table, there: Table) -> bool:
        now = _distance(here, place) + _distance(there, place)
        for a, b in product(here, there):
            if len(here) != len(there) and meetings.house[a] != meetings.house[b]:
                continue
            new = [b if bot == a else bot for bot in here], [a if x == b else x for x in there]
            repeats = any(meetings.met[x][y] for each in new for x, y in combinations(each, 2))
            if not repeats and sum(_distance(each, place) for each in new) < now:
                here[:], there[:] = new
                return True
        return False

    while any(swap_once(*pair) for pair in combinations(tables, 2)):
        pass
