"""Winnowing over Pygments' tokens.

Names, strings, numbers, comments and layout are dropped or made the same. Each run of tokens has
a hash, and the lowest hash of each few in a row is a fingerprint. So a copied passage gives the
same fingerprints wherever it stands.
"""

import signal
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from callbreak_platform.likeness.binaries import MASTER
from callbreak_platform.likeness.sources import (
    HOUSE_SOURCES,
    MAX_BYTES,
    SourceFile,
    house_source,
    starter_of,
)

RUN = 10
WINDOW = 4
MAX_TOKENS = 40_000
# A passage is long if it has this many fingerprints, with no larger gap than this among them.
LONG, MAX_GAP = 10, 3
# Of processor time, for one entry. Odd text can keep a lexer's patterns busy for hours.
MAX_SECONDS = 5.0
# Formatters add and remove these.
_LAYOUT = frozenset("(){},;\\ \t\n\f")

# A file's number, and the first and last line, from 1.
Place = tuple[int, int, int]
# By fingerprint, in the order of the source.
Places = Mapping[int, Place]


class Prints(NamedTuple):
    places: dict[int, Place]
    is_whole: bool
    # How many more fingerprints it has, whose places are not kept.
    others: int = 0
    # It holds the binary of `house:master`.
    has_engine: bool = False


class _PastLimitError(Exception):
    pass


def fingerprints(
    files: Sequence[SourceFile], language: str, max_tokens: int, given: frozenset[int] = frozenset()
) -> Prints:
    """Without the language's starter, or the runs that were `given`.

    Call it in the main thread, which alone gets signals.
    """
    starter, places = _starter_runs(language) | given, {}
    read, is_whole = _read(files, max_tokens)
    for number, tokens in enumerate(read):
        runs = _runs(tokens)
        for at in _own(runs, starter):
            places[runs[at]] = (number, tokens[at][1], tokens[at + RUN - 1][1])
    return Prints(places, is_whole and all(_lexer(_suffix(file)) for file in files))


@cache
def house_prints(name: str) -> Prints:
    found = fingerprints(house_source(name), HOUSE_SOURCES[name][0], MAX_TOKENS)
    return found._replace(has_engine=name == MASTER)


def runs_of(files: Sequence[SourceFile]) -> set[int]:
    """All of them, for code that is to be left out."""
    return {run for tokens in _read(files, MAX_BYTES)[0] for run in _runs(tokens)}


def stretches(places: Places, wanted: Collection[int]) -> list[int]:
    """Its fingerprints in long passages of wanted ones, with any few that come between."""
    marks = list(places)
    passages: list[list[int]] = []
    for at in (at for at, mark in enumerate(marks) if mark in wanted):
        if not passages or at - passages[-1][-1] > MAX_GAP + 1:
            passages.append([])
        passages[-1].append(at)
    long = (each for each in passages if len(each) >= LONG)
    return [mark for each in long for mark in marks[each[0] : each[-1] + 1]]


def _read(files: Sequence[SourceFile], max_tokens: int) -> tuple[list[list[tuple[str, int]]], bool]:
    """The tokens of each file, and whether they are all there."""
    read: list[list[tuple[str, int]]] = []
    try:
        with _time_limit(MAX_SECONDS):
            for file in files:
                read.append([])
                for token in _tokens(file):
                    if (max_tokens := max_tokens - 1) < 0:
                        raise _PastLimitError
                    read[-1].append(token)
    except _PastLimitError:
        return read, False
    return read, True


def _own(runs: list[int], starter: Collection[int]) -> Iterator[int]:
    """Where the fingerprints begin, but for those that are mostly the starter's tokens."""
    given = bytearray(len(runs) + RUN)
    for at, run in enumerate(runs):
        if run in starter:
            given[at : at + RUN] = b"\1" * RUN
    starts = range(max(len(runs) - WINDOW + 1, 1) if runs else 0)
    lowest = {min(range(at, min(at + WINDOW, len(runs))), key=runs.__getitem__) for at in starts}
    return (at for at in sorted(lowest) if given.count(1, at, at + RUN) <= RUN // 2)


def _runs(tokens: Sequence[tuple[str, int]]) -> list[int]:
    words = [word.encode() for word, _ in tokens]
    return [zlib.crc32(b" ".join(words[at : at + RUN])) for at in range(len(words) - RUN + 1)]


@cache
def _starter_runs(language: str) -> frozenset[int]:
    return frozenset(run for file in starter_of(language) for run in _runs(list(_tokens(file))))


def _suffix(file: SourceFile) -> str:
    return PurePosixPath(file.name).suffix.lower()


@cache
def _lexer(suffix: str) -> Lexer | None:
    found = find_lexer_class_for_filename(f"bot{suffix}")
    return found(stripnl=False) if found else None


def _tokens(file: SourceFile) -> Iterator[tuple[str, int]]:
    """Each with its line."""
    lexer, line, last = _lexer(_suffix(file)), 1, ""
    for kind, text in lexer.get_tokens(file.text) if lexer else ():
        for word in _words(kind, text):
            # A lexer gives a string in pieces, and a formatter can split it in two.
            if not word == last == "string":
                yield word, line
            last = word
        line += text.count("\n")


def _words(kind: Any, text: str) -> Iterable[str]:
    if kind in Comment or kind in String.Doc:
        return ()
    if kind in String:
        return ("string",)
    if kind in Number:
        return ("number",)
    if kind in Keyword or kind in Operator.Word or kind is Name.Builtin:
        return text.split()
    if kind in Name:
        return ("name",)
    return (each for each in text if each not in _LAYOUT)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _PastLimitError

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
