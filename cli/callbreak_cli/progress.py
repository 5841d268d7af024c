"""Progress on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

import click

from callbreak_cli.terminal import printable

Item = TypeVar("Item")


def with_progress(
    items: Iterable[Item], count: int, label: str, note: Callable[[], str] | None = None
) -> Iterator[Item]:
    """`note` gives the words after the bar."""
    if count == 1 or not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(
        items,
        length=count,
        label=label,
        show_pos=True,
        item_show_func=(lambda _: note()) if note else None,
        width=16 if note else 36,
        file=sys.stderr,
    ) as bar:
        yield from bar


@contextmanager
def waiting(label: str) -> Iterator[Callable[[str], None]]:
    """A spinner, for work of unknown length. It gives a function that changes its words."""
    # Imported late, since it would slow the start of every local command.
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(label) as status:
        yield lambda words: status.update(Text(printable(words)))


def read_with_progress(path: Path, label: str) -> AbstractContextManager[BinaryIO]:
    from rich import console, progress

    shown = console.Console(stderr=True)
    return progress.open(
        path, "rb", description=label, console=shown, transient=True, disable=not shown.is_terminal
    )
