"""Reads a user's file of replays: one to a line, or one spread over many lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, TextIO, TypeVar

import msgspec

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import FORMAT, Replay

# A match of 100 rounds takes about 150 KB on one line, and 600 KB indented.
MAX_REPLAY_CHARACTERS = 16 * 1024 * 1024

Shape = TypeVar("Shape")


class _Format(msgspec.Struct):
    format: int = FORMAT
    season_format: int | None = None


class JsonObject(NamedTuple):
    """One JSON object of a file: a replay, or the description with which a season's file opens."""

    text: str
    place: str
    is_season: bool = False

    def decode(self, shape: type[Shape]) -> Shape:
        refusal = f"{self.place} is not a {'season' if self.is_season else 'replay'}"
        try:
            return msgspec.json.decode(self.text, type=shape)
        except msgspec.DecodeError as error:
            raise InputError(f"{refusal}: {error}") from None
        except RecursionError:
            raise InputError(f"{refusal}: it is nested too deeply.") from None


def read_replays(path: Path) -> Iterator[Replay]:
    """Each replay in turn. Memory stays flat."""
    for record in read_records(path):
        if not record.is_season:
            yield record.decode(Replay)


def read_records(path: Path) -> Iterator[JsonObject]:
    """The file is read once, from start to end, so it can be a pipe."""
    found = False
    try:
        with path.open(encoding="utf-8-sig") as file:
            for line_number, text in _texts(file, path):
                found = True
                yield _record(text, f"{path}, line {line_number}")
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


def _record(text: str, place: str) -> JsonObject:
    kind = JsonObject(text, place).decode(_Format)
    if kind.format != FORMAT:
        raise InputError(
            f"{place}: the replay has format {kind.format}, and this release reads format {FORMAT}."
        )
    return JsonObject(text, place, is_season=kind.season_format is not None)
