"""Finds the code that many entries share. Only an organiser can tell a ring from a starter."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from callbreak_platform.likeness.fingerprints import Places, stretches

LEAST_MEMBERS = 4
# Of fingerprints: about ten lines.
LEAST_CODE = 25
MAX_GROUPS = 20
MAX_TRIES = 200
# Two fingerprints go together if so many of the entries that have either have both.
TOGETHER = 0.8


class Shared(NamedTuple):
    """Entries are places in the list that was searched."""

    members: list[int]
    # The member that has all of the code.
    sample: int
    marks: frozenset[int]

    def is_in(self, places: Places) -> bool:
        return 2 * len(self.marks & places.keys()) >= len(self.marks)


def find_groups(entries: Sequence[Places], holders: Mapping[int, list[int]]) -> list[Shared]:
    """The one with fewest members first. `holders` has the entries that have each fingerprint."""
    by_holders: defaultdict[int, list[int]] = defaultdict(list)
    for mark, numbers in holders.items():
        if len(numbers) >= LEAST_MEMBERS:
            by_holders[sum(1 << number for number in numbers)].append(mark)
    groups: list[Shared] = []
    taken: set[int] = set()
    for seed in sorted(by_holders, key=lambda each: -len(by_holders[each]))[:MAX_TRIES]:
        if seed in by_holders and len(groups) < MAX_GROUPS:
            near = [each for each in by_holders if _go_together(seed, each)]
            marks = {mark for each in near for mark in by_holders.pop(each)} - taken
            if len(marks) >= LEAST_CODE and (group := _group(entries, holders, marks)):
                groups.append(group)
                taken |= group.marks
    return sorted(groups, key=lambda each: len(each.members))


def _go_together(one: int, other: int) -> bool:
    return (one & other).bit_count() >= TOGETHER * (one | other).bit_count()


def _group(
    entries: Sequence[Places], holders: Mapping[int, list[int]], marks: Collection[int]
) -> Shared | None:
    """Common idioms are shared by many too, but lie scattered."""
    counts = Counter(number for mark in marks for number in holders[mark])
    sample = max(counts, key=lambda number: (counts[number], -len(entries[number])))
    code = frozenset(stretches(entries[sample], marks))
    group = Shared([], sample, code)
    group.members.extend(number for number in sorted(counts) if group.is_in(entries[number]))
    return group if len(code) >= LEAST_CODE and len(group.members) >= LEAST_MEMBERS else None
