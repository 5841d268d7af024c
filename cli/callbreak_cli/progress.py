"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

import click

Item = TypeVar("Item")


def with_progress(items: Iterable[Item], count: int, label: str) -> Iterator[Item]:
    if count == 1 or not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, length=count, label=label, show_pos=True, file=sys.stderr) as bar:
        yield from bar
