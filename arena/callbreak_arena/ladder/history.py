"""Results are facts and ratings are derived: the same sets in the same order rate the same."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

from callbreak_arena.ladder.ratings import Rating, first_rating, rate_set

Id = TypeVar("Id", bound=Hashable)


@dataclass(frozen=True)
class Entry(Generic[Id]):
    """One bot's part in a set: its counted total in tenths, and whether it ever faulted."""

    version: Id
    previous: Id | None
    total: int
    faulted: bool


@dataclass(frozen=True)
class SetResult(Generic[Id]):
    """The four entries, in any order."""

    entries: tuple[Entry[Id], ...]


def apply_set(ratings: Mapping[Id, Rating], result: SetResult[Id]) -> dict[Id, Rating]:
    """The new ratings of the set's versions. `ratings` needs only them and their predecessors."""
    entries = _one_for_each_version(result)
    after = rate_set(
        [_rating_before(entry, ratings) for entry in entries],
        [entry.total for entry in entries],
        [entry.faulted for entry in entries],
    )
    return {entry.version: rating for entry, rating in zip(entries, after, strict=True)}


def _rating_before(entry: Entry[Id], ratings: Mapping[Id, Rating]) -> Rating:
    if entry.version in ratings:
        return ratings[entry.version]
    return first_rating(None if entry.previous is None else ratings.get(entry.previous))


def _one_for_each_version(result: SetResult[Id]) -> list[Entry[Id]]:
    """A bot in several seats, as in a local match, plays once with the mean of their totals."""
    seats: dict[Id, list[Entry[Id]]] = {}
    for entry in result.entries:
        seats.setdefault(entry.version, []).append(entry)
    return [
        Entry(
            version,
            own[0].previous,
            round(fmean([entry.total for entry in own])),
            any(entry.faulted for entry in own),
        )
        for version, own in seats.items()
    ]
