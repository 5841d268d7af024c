"""Which pairs are most alike, from their fingerprints. docs/seasons.md gives the method.

A bot is known by its place in one list: the entries, then the earlier ones, then the house bots.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from math import isclose, log
from typing import NamedTuple

from callbreak_platform.likeness.fingerprints import Place, Places, Prints
from callbreak_platform.likeness.groups import Shared, find_groups

MAX_PAIRS = 500
# Groups have a list of their own, so that a large one crowds no other pair out.
MAX_GROUP_PAIRS = 2000
MAX_PASSAGES = 200
# A bot counts as having at least this many fingerprints, or one common line would make it a copy.
LEAST_SIZE = 15
# Outside a group, what more entries than this have is an idiom.
MAX_HOLDERS = 100
LEAST_WEIGHT = 0.05
# Two members that share this much beyond their groups' code are a pair in their own right.
OWN_SHARE, OWN_SIZE = 0.3, 20


class Alike(NamedTuple):
    similarity: float
    shared: float
    first: int
    second: int
    # The group that explains it, as a place in `Ranking.groups`.
    group: int | None = None


class Ranking:
    def __init__(self, entries: list[Prints], earlier: list[Prints], house: list[Prints]) -> None:
        self._bots = [*entries, *earlier, *house]
        self._entries = range(len(entries))
        self._earlier = range(len(entries), len(entries) + len(earlier))
        self._house = range(self._earlier.stop, len(self._bots))
        holders = _holders(entries, self._entries)
        self.groups: list[Shared] = find_groups([each.places for each in entries], holders)
        code = {mark: 1 << n for n, mark in enumerate(chain(*(g.marks for g in self.groups)))}
        # For each bot, a bit for each fingerprint of the groups' code, and its groups.
        self._code = [sum(code[m] for m in code.keys() & each.places.keys()) for each in self._bots]
        self._groups = [
            {n for n, group in enumerate(self.groups) if group.is_in(each.places)}
            for each in self._bots
        ]
        before = _holders(earlier, self._earlier)
        self._weigh(
            Counter(
                (tuple(numbers), tuple(before.get(mark, ())))
                for mark, numbers in holders.items()
                if mark not in code and len(numbers) <= MAX_HOLDERS
            )
        )

    def _weigh(self, counts: Counter[tuple[tuple[int, ...], tuple[int, ...]]]) -> None:
        """The fingerprints outside the groups, by the entries and earlier ones that have them."""
        self._sizes = [float(each.others) for each in self._bots]
        self._shared: defaultdict[tuple[int, int], float] = defaultdict(float)
        field = max(len(self._entries), 20)
        for (entries, earlier), count in counts.items():
            # The more entries have it, the less it says.
            rarity = log(field / len(entries)) / log(field / 2)
            weight = count * min(max(rarity, LEAST_WEIGHT), 1)
            for bot in entries + earlier:
                self._sizes[bot] += weight
            if len(earlier) > MAX_HOLDERS:
                earlier = ()
            for pair in chain(combinations(entries, 2), product(entries, earlier)):
                self._shared[pair] += weight

    def most_alike(self, same_people: Callable[[int, int], bool]) -> list[Alike]:
        """`same_people` is asked about an entry and an earlier one."""
        earlier = (pair for pair in product(self._entries, self._earlier) if not same_people(*pair))
        pairs = chain(combinations(self._entries, 2), earlier)
        alone: list[tuple[int, Alike]] = []
        grouped: list[tuple[int, Alike]] = []
        for each in chain(self._between(pairs), self._with_house()):
            if each.group is None:
                _keep(alone, (0, each), MAX_PAIRS)
            else:  # A small group comes before a large one.
                _keep(grouped, (-len(self.groups[each.group].members), each), MAX_GROUP_PAIRS)
        found = (each for _, each in alone + grouped)
        return sorted(found, key=lambda each: (-round(each.similarity, 3), each.second, each.first))

    def _between(self, pairs: Iterable[tuple[int, int]]) -> Iterator[Alike]:
        sizes, code = self._sizes, self._code
        totals = [size + bits.bit_count() for size, bits in zip(sizes, code, strict=True)]
        for one, other in pairs:
            own = self._shared.get((one, other), 0)
            if both := own + (code[one] & code[other]).bit_count():
                are_same = isclose(both, totals[one]) and isclose(both, totals[other])
                similarity = 1 if are_same else share(both, totals[one], totals[other])
                stands_out = own >= OWN_SIZE and share(own, sizes[one], sizes[other]) >= OWN_SHARE
                groups = () if stands_out else self._groups[one] & self._groups[other]
                yield Alike(similarity, both, one, other, min(groups, default=None))

    def _with_house(self) -> Iterator[Alike]:
        """However many have pasted it, each of them shows."""
        for entry, house in product(self._entries, self._house):
            own, other = self._bots[entry].places, self._bots[house].places
            if self._have_engine(entry, house):
                yield Alike(1, len(other), entry, house)
            elif both := len(own.keys() & other.keys()):
                yield Alike(share(both, len(own), len(other)), both, entry, house)

    def _have_engine(self, entry: int, other: int) -> bool:
        return other in self._house and all(self._bots[n].has_engine for n in (entry, other))

    def passages(self, pair: Alike) -> list[tuple[Place, Place]]:
        """None if it is the binary that they share."""
        if self._have_engine(pair.first, pair.second):
            return []
        return passages(self._bots[pair.first].places, self._bots[pair.second].places)


def _holders(bots: Sequence[Prints], numbers: range) -> dict[int, list[int]]:
    holders = defaultdict(list)
    for number, bot in zip(numbers, bots, strict=True):
        for mark in bot.places:
            holders[mark].append(number)
    return holders


def _keep(best: list[tuple[int, Alike]], new: tuple[int, Alike], most: int) -> None:
    if len(best) < most:
        heapq.heappush(best, new)
    else:
        heapq.heappushpop(best, new)


def share(both: float, one: float, other: float) -> float:
    """Of the smaller, so that padding a copy with other code does not hide it."""
    return min(both / max(min(one, other), LEAST_SIZE), 1)


def passages(one: Places, other: Places, most: int = MAX_PASSAGES) -> list[tuple[Place, Place]]:
    merged: list[tuple[Place, Place]] = []
    for here, there in sorted((one[m], other[m]) for m in one.keys() & other.keys()):
        # A common line can match somewhere else, in the middle of a long passage.
        for at in range(len(merged) - 1, max(len(merged) - 6, -1), -1):
            if _touch(merged[at][0], here) and _touch(merged[at][1], there):
                merged[at] = _joined(merged[at][0], here), _joined(merged[at][1], there)
                break
        else:
            merged.append((here, there))
    return sorted(heapq.nlargest(most, merged, key=lambda pair: pair[0][2] - pair[0][1]))


def _touch(one: Place, other: Place) -> bool:
    return one[0] == other[0] and one[1] <= other[2] + 1 and other[1] <= one[2] + 1


def _joined(one: Place, other: Place) -> Place:
    return one[0], min(one[1], other[1]), max(one[2], other[2])
