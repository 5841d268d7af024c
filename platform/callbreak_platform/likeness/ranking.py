"""Which pairs are most alike, from their fingerprints. docs/seasons.md gives the method."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations
from math import log
from typing import NamedTuple

from callbreak_platform.likeness.fingerprints import Place

MAX_PAIRS = 500
MAX_PASSAGES = 200
# A bot counts as having at least this many fingerprints, or one common line would make it a copy.
LEAST_SIZE = 15

Places = Mapping[int, Place]


class Alike(NamedTuple):
    similarity: float
    first: int
    second: int
    passages: list[tuple[Place, Place]]


def most_alike(entries: Mapping[int, Places], house: Mapping[int, Places]) -> list[Alike]:
    """Both are by the version's id."""
    holders = defaultdict(list)
    for version, places in entries.items():
        for mark in places:
            holders[mark].append(version)
    # What most of a class has was handed out, such as a lecturer's own starter.
    most = min(max(len(entries) // 2, 8), 100)
    handed_out = {mark for mark, versions in holders.items() if len(versions) > most}
    groups = Counter(tuple(versions) for versions in holders.values() if len(versions) <= most)
    scored = [*_between_entries(groups, len(entries)), *_with_house(entries, house)]
    everyone = {**entries, **house}
    return [
        Alike(
            round(similarity, 3),
            first,
            second,
            _passages(everyone[first], everyone[second], set() if second in house else handed_out),
        )
        for similarity, _, first, second in heapq.nlargest(MAX_PAIRS, scored)
    ]


# The similarity, how much is shared, and the two versions.
_Scored = tuple[float, float, int, int]


def _between_entries(groups: Counter[tuple[int, ...]], entries: int) -> Iterator[_Scored]:
    """`groups` counts the fingerprints that just those versions have."""
    sizes: defaultdict[int, float] = defaultdict(float)
    shared: defaultdict[tuple[int, int], float] = defaultdict(float)
    field = max(entries, 20)
    for versions, count in groups.items():
        # The more entries have it, the less it says.
        weight = count * min(log(field / len(versions)) / log(field / 2), 1)
        for version in versions:
            sizes[version] += weight
        for pair in combinations(versions, 2):
            shared[pair] += weight
    for (first, second), both in shared.items():
        are_same = both == sizes[first] == sizes[second]
        share = 1 if are_same else _share(both, sizes[first], sizes[second])
        yield share, both, first, second


def _with_house(entries: Mapping[int, Places], house: Mapping[int, Places]) -> Iterator[_Scored]:
    """However many have pasted it, each of them shows."""
    for first, own in entries.items():
        for second, other in house.items():
            if both := len(own.keys() & other.keys()):
                yield _share(both, len(own), len(other)), both, first, second


def _share(both: float, one: float, other: float) -> float:
    """Of the smaller, so that padding a copy with other code does not hide it."""
    return min(both / max(min(one, other), LEAST_SIZE), 1)


def _passages(one: Places, other: Places, left_out: set[int]) -> list[tuple[Place, Place]]:
    merged: list[tuple[Place, Place]] = []
    for here, there in sorted((one[m], other[m]) for m in (one.keys() & other.keys()) - left_out):
        # A common line can match somewhere else, in the middle of a long passage.
        for at in range(len(merged) - 1, max(len(merged) - 6, -1), -1):
            if _touch(merged[at][0], here) and _touch(merged[at][1], there):
                merged[at] = _joined(merged[at][0], here), _joined(merged[at][1], there)
                break
        else:
            merged.append((here, there))
    return sorted(heapq.nlargest(MAX_PASSAGES, merged, key=lambda pair: pair[0][2] - pair[0][1]))


def _touch(one: Place, other: Place) -> bool:
    return one[0] == other[0] and one[1] <= other[2] + 1 and other[1] <= one[2] + 1


def _joined(one: Place, other: Place) -> Place:
    return one[0], min(one[1], other[1]), max(one[2], other[2])
