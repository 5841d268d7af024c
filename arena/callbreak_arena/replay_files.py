"""Reads a user's file of replays: one to a line, or one spread over many lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO, TypeVar

import msgspec

from callbreak_arena.replay import FORMAT, Replay
from callbreak_sandbox.errors import InputError

# A match of 100 rounds takes about 150 KB on one line, and 600 KB indented.
MAX_REPLAY_CHARACTERS = 16 * 1024 * 1024

Shape = TypeVar("Shape")


class _Format(msgspec.Struct):
    format: int = FORMAT


def read_replays(path: Path) -> Iterator[Replay]:
    return read_replays_as(path, Replay)


def read_replays_as(path: Path, shape: type[Shape]) -> Iterator[Shape]:
    """Each replay in turn, with only the keys that `shape` has. Memory stays flat."""
    found = False
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line_number, text in _texts(file, path):
                found = True
                yield _decode(text, shape, f"{path}, line {line_number}")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if not found:
        raise InputError(f"{path} holds no replay.")


def _texts(file: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    """Each replay's text, with the number of the line on which it starts."""
    first = True
    lines = iter(lambda: file.readline(MAX_REPLAY_CHARACTERS + 1), "")
    for line_number, text in enumerate(lines, start=1):
        if not text.strip():
            continue
        if first and not text.rstrip().endswith("}"):
            # The object does not end on its first line, so the whole file is one replay.
            text += file.read(MAX_REPLAY_CHARACTERS)
        if len(text) > MAX_REPLAY_CHARACTERS:
            raise InputError(
                f"{path}, line {line_number}: a replay is longer than the limit of "
                f"{MAX_REPLAY_CHARACTERS >> 20} MiB."
            )
        first = False
        yield line_number, text


def _decode(text: str, shape: type[Shape], place: str) -> Shape:
    try:
        version = msgspec.json.decode(text, type=_Format).format
        if version != FORMAT:
            raise InputError(
                f"{place}: the replay has format {version}, and this release reads format {FORMAT}."
            )
        return msgspec.json.decode(text, type=shape)
    except msgspec.DecodeError as error:
        raise InputError(f"{place} is not a replay: {error}") from None
    except RecursionError:
        raise InputError(f"{place} is not a replay: it is nested too deeply.") from None
