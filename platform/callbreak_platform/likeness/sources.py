"""The source files of a version, as text, within limits."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.conf import settings

from callbreak_arena import house
from callbreak_arena.authoring.starters import languages_with_starters, starter_files
from callbreak_platform.bots.models import Version
from callbreak_sandbox.errors import UploadError
from callbreak_sandbox.languages import language_of
from callbreak_sandbox.languages.recipes.c import HEADERS
from callbreak_sandbox.languages.text import as_text
from callbreak_sandbox.scratch import scratch_folder
from callbreak_sandbox.uploads.archives import Member, open_members

MAX_FILES = 100
MAX_BYTES = 300_000
# The others are so short that any first bot looks like them.
HOUSE_SOURCES = {"house:steady": "steady.py", "house:search": "search/*.py"}
_LIBRARIES = {"node_modules", "site-packages", "vendor"}


class SourceFile(NamedTuple):
    name: str
    text: str


class BotSource(NamedTuple):
    files: list[SourceFile]
    is_whole: bool = True


def source_of(version: Version) -> BotSource:
    if version.is_house:
        paths = sorted(Path(house.__file__).parent.glob(HOUSE_SOURCES[version.bot.name]))
        return BotSource([_file(path.name, path.read_bytes()) for path in paths])
    if not version.file.name:
        return BotSource([], is_whole=False)
    try:
        with scratch_folder(settings.BUILDS_FOLDER) as folder:
            upload = folder / version.file_name
            with version.file.open("rb") as stored, upload.open("wb") as copy:
                shutil.copyfileobj(stored, copy)
            with open_members(upload) as members:
                return _read(members)
    except (UploadError, FileNotFoundError):
        return BotSource([], is_whole=False)


def starter_of(language: str) -> list[SourceFile]:
    if language not in [each.key for each in languages_with_starters()]:
        return []
    files = starter_files(language).items()
    return [_file(name, content) for name, content in files if _is_source(PurePosixPath(name))]


def _read(members: Sequence[Member]) -> BotSource:
    """Small files go first, so that one huge table of numbers does not crowd the code out."""
    found = [each for each in members if _is_source(each.path)]
    room, allowed = MAX_BYTES, {}
    for member in sorted(found, key=lambda each: (each.size, each.path))[:MAX_FILES]:
        allowed[member.path] = min(member.size, room)
        room -= allowed[member.path]
    # In the archive's own order, since a .tar.gz can only be read from its start.
    files = [
        _file(str(each.path), next(each.chunks(), b"")[: allowed[each.path]])
        for each in found
        if allowed.get(each.path)
    ]
    is_whole = bool(files) and sum(allowed.values()) == sum(each.size for each in found)
    return BotSource(sorted(files, key=lambda each: (len(each.text), each.name)), is_whole)


def _is_source(path: PurePosixPath) -> bool:
    is_code = language_of(path) is not None or path.suffix.lower() in HEADERS
    return is_code and not _LIBRARIES.intersection(path.parts)


def _file(name: str, content: bytes) -> SourceFile:
    return SourceFile(name, re.sub(r"\r\n?", "\n", as_text(content)))
