"""Folders that took long to make, kept in the user's cache. Losing one costs only time."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from callbreak_sandbox.scratch import scratch_folder

MAX_KEPT = 20


def place_for(kind: str, description: object, files: Path | None = None) -> Path:
    """Its name changes with the description, and with any of the files."""
    digest = hashlib.sha256(repr(description).encode())
    for path in sorted(files.rglob("*")) if files else []:
        if files and path.is_file():
            with path.open("rb") as file:
                digest.update(os.fsencode(path.relative_to(files)) + b"\0")
                digest.update(hashlib.file_digest(file, "sha256").digest())
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "callbreak", kind, digest.hexdigest()).absolute()


def is_writable(place: Path) -> bool:
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    return os.access(place.parent, os.W_OK)


def keep(folder: Path, place: Path) -> None:
    """The copy appears whole or not at all. Those that were used longest ago make room."""
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with scratch_folder(place.parent) as scratch:
            shutil.copytree(folder, scratch / "copy")
            (scratch / "copy").rename(place)
        os.utime(place)
        for old in sorted(place.parent.glob("?" * 64), key=os.path.getmtime)[:-MAX_KEPT]:
            with scratch_folder(place.parent) as scratch:
                old.rename(scratch / "old")


def fetch(place: Path, into: Path) -> bool:
    try:
        os.utime(place)
        shutil.copytree(place, into)
        os.utime(place)  # Fails if it made room for another meanwhile.
    except OSError:
        shutil.rmtree(into, ignore_errors=True)
        return False
    return True
