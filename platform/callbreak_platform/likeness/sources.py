"""The source files of a version, as text, within limits."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from django.conf import settings

import callbreak_arena
from callbreak_arena.authoring.starters import languages_with_starters, starter_files
from callbreak_platform.bots.models import Version
from callbreak_platform.likeness.libraries import Library, libraries_in
from callbreak_platform.seasons.starter_code import is_source
from callbreak_sandbox.errors import UploadError
from callbreak_sandbox.languages.text import as_text
from callbreak_sandbox.scratch import scratch_folder
from callbreak_sandbox.uploads.archives import Member, open_members

MAX_FILES = 100
MAX_BYTES = 300_000
# The language and the files in `callbreak_arena` of each house bot that can be recognised. The
# others are so short that any first bot looks like them.
HOUSE_SOURCES = {
    "house:steady": ("python", "house/steady.py"),
    "house:search": ("python", "house/search/*.py"),
    "house:master": ("c", "engine/c/*.[ch]"),
}
_ARENA = Path(callbreak_arena.__file__).parent
# Comparisons of release 0.2.0 passed over these, and numbered the files that were left.
_LIBRARY_FOLDERS = {"node_modules", "site-packages", "vendor"}


class SourceFile(NamedTuple):
    name: str
    text: str


class BotSource(NamedTuple):
    files: list[SourceFile]
    is_whole: bool = True


@contextmanager
def upload_of(version: Version) -> Iterator[list[Member]]:
    """No files if it is gone or broken."""
    with ExitStack() as stack:
        members = []
        if version.file.name:
            with suppress(UploadError, FileNotFoundError):
                folder = stack.enter_context(scratch_folder(settings.BUILDS_FOLDER))
                upload = folder / version.file_name
                with version.file.open("rb") as stored, upload.open("wb") as copy:
                    shutil.copyfileobj(stored, copy)
                members = stack.enter_context(open_members(upload))
        yield members


def source_of(version: Version, *, by_metadata: bool = True) -> BotSource:
    """Without its libraries."""
    if version.is_house:
        return BotSource(house_source(version.bot.name))
    with upload_of(version) as members:
        if by_metadata:
            return own_source(members)[0]
        return read([each for each in members if not _LIBRARY_FOLDERS & set(each.path.parts)])


def own_source(members: Sequence[Member]) -> tuple[BotSource, list[Library]]:
    """With the libraries that it leaves out."""
    try:
        libraries = libraries_in(members)
    except UploadError:
        libraries = []
    left_out = {member.path for library in libraries for member in library.members}
    return read([each for each in members if each.path not in left_out]), libraries


def house_source(name: str) -> list[SourceFile]:
    paths = sorted(_ARENA.glob(HOUSE_SOURCES[name][1]))
    return [_file(path.name, path.read_bytes()) for path in paths]


def starter_of(language: str) -> list[SourceFile]:
    if language not in [each.key for each in languages_with_starters()]:
        return []
    files = starter_files(language).items()
    return [_file(name, content) for name, content in files if is_source(PurePosixPath(name))]


def read(members: Sequence[Member]) -> BotSource:
    """Small files go first, so that one huge table of numbers does not crowd the code out."""
    found = [each for each in members if is_source(each.path)]
    room, allowed = MAX_BYTES, {}
    for member in sorted(found, key=lambda each: (each.size, each.path))[:MAX_FILES]:
        allowed[member.path] = min(member.size, room)
        room -= allowed[member.path]
    try:
        # In the archive's own order, since a .tar.gz can only be read from its start.
        files = [
            _file(str(each.path), next(each.chunks(), b"")[: allowed[each.path]])
            for each in found
            if allowed.get(each.path)
        ]
    except UploadError:
        files = []
    is_whole = bool(files) and sum(allowed.values()) == sum(each.size for each in found)
    return BotSource(sorted(files, key=lambda each: (len(each.text), each.name)), is_whole)


def _file(name: str, content: bytes) -> SourceFile:
    return SourceFile(name, re.sub(r"\r\n?", "\n", as_text(content)))
