"""Which source files of an upload belong to installed libraries, by the libraries' own metadata.

Anyone can write such metadata, so what is left out is always shown.
"""

import base64
import csv
import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import NamedTuple

import msgspec

from callbreak_platform.seasons.starter_code import is_source
from callbreak_sandbox.languages.text import as_text
from callbreak_sandbox.uploads.archives import Member

# Past these, a library counts as the bot's own code.
MAX_LIBRARIES = 300
MAX_METADATA_BYTES = 5_000_000
MAX_NAME_LENGTH = 100


class Library(NamedTuple):
    name: str
    # Of its files' contents, whatever they are called.
    digest: str
    members: list[Member]

    @property
    def size(self) -> int:
        return sum(each.size for each in self.members)


class _Listed(NamedTuple):
    """A file with its SHA-256, or a whole folder where the tool records none."""

    path: PurePosixPath
    library: str
    sha256: bytes | None = None


def _pip(record: PurePosixPath, text: str) -> Iterator[_Listed]:
    name = record.parent.stem.partition("-")[0]
    for row in csv.reader(text.splitlines()):
        if len(row) == 3 and row[1].startswith("sha256="):
            # With --target, pip lists a script two folders above where it puts it.
            path = posixpath.normpath(row[0].replace("\\", "/").removeprefix("../../"))
            sha256 = base64.urlsafe_b64decode(row[1].removeprefix("sha256=") + "==")
            yield _Listed(record.parent.parent / path, name, sha256)


class _Checksums(msgspec.Struct):
    files: dict[str, str]


def _cargo(checksums: PurePosixPath, text: str) -> Iterator[_Listed]:
    for path, sha256 in msgspec.json.decode(text, type=_Checksums).files.items():
        yield _Listed(checksums.parent / path, checksums.parent.name, bytes.fromhex(sha256))


class _Manifest(msgspec.Struct):
    name: str
    version: str


def _npm(manifest: PurePosixPath, text: str) -> Iterator[_Listed]:
    yield _Listed(manifest.parent, msgspec.json.decode(text, type=_Manifest).name)


def _go(modules: PurePosixPath, text: str) -> Iterator[_Listed]:
    for module in re.findall(r"^# (\S+) v", text, re.MULTILINE):
        yield _Listed(modules.parent / module, module)


# By how the path of a tool's metadata ends.
_TOOLS: dict[str, Callable[[PurePosixPath, str], Iterator[_Listed]]] = {
    r"[^/]+\.dist-info/RECORD": _pip,
    r"\.cargo-checksum\.json": _cargo,
    r"node_modules/(@[^/]+/)?[^/]+/package\.json": _npm,
    r"vendor/modules\.txt": _go,
}


def libraries_in(members: Sequence[Member]) -> list[Library]:
    """The smallest first."""
    listed = {each.path: each for each in _listed(members)}
    found: defaultdict[str, list[tuple[bytes, Member]]] = defaultdict(list)
    for member in members if listed else ():
        line = next(filter(None, map(listed.get, [member.path, *member.path.parents])), None)
        if line and is_source(member.path):
            as_it_is, with_lf = _hashes(member)
            if line.sha256 in (None, as_it_is, with_lf):
                found[_storable(line.library)].append((with_lf, member))
    libraries = [
        Library(
            name,
            hashlib.sha256(b"".join(sorted(sha256 for sha256, _ in files))).hexdigest(),
            [member for _, member in files],
        )
        for name, files in found.items()
    ]
    return sorted(libraries, key=lambda each: (each.size, each.name))[:MAX_LIBRARIES]


def _listed(members: Sequence[Member]) -> Iterator[_Listed]:
    room = MAX_METADATA_BYTES
    for member in members:
        for ending, read in _TOOLS.items():
            if re.search(f"(^|/){ending}$", str(member.path)) and member.size <= room:
                room -= member.size
                with suppress(ValueError, RecursionError, csv.Error, msgspec.DecodeError):
                    yield from read(member.path, as_text(b"".join(member.chunks())))


def _hashes(member: Member) -> tuple[bytes, bytes]:
    """Git on Windows changes line endings, and the file is still the library's."""
    as_it_is, with_lf = hashlib.sha256(), hashlib.sha256()
    for chunk in member.chunks():
        as_it_is.update(chunk)
        with_lf.update(chunk.replace(b"\r\n", b"\n"))
    return as_it_is.digest(), with_lf.digest()


def _storable(name: str) -> str:
    return "".join(filter(str.isprintable, name[:MAX_NAME_LENGTH])) or "?"
