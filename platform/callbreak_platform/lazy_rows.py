"""A long list whose rows are made only for the page that is read."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet

Row = TypeVar("Row")


class LazyRows(Generic[Row]):
    """A paginator takes it. `build` gets the keys of one page, and gives a row for each."""

    def __init__(
        self, keys: Sequence[Any] | QuerySet[Any], build: Callable[[list[Any]], list[Row]]
    ) -> None:
        self._keys, self._build = keys, build

    def count(self) -> int:
        return self._keys.count() if isinstance(self._keys, QuerySet) else len(self._keys)

    def __getitem__(self, page: slice) -> list[Row]:
        return self._build(list(self._keys[page]))

    def __iter__(self) -> Iterator[Row]:
        return iter(self[:])
