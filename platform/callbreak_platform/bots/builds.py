"""Each worker machine's cache of built versions."""

import dataclasses
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from callbreak_arena.house import PREFIX
from callbreak_arena.referee import bots as programs
from callbreak_platform.bots.models import Version

UNUSED_SECONDS = 7 * 24 * 3600
# A build that is under way has a folder with this prefix. None takes this long.
SCRATCH_PREFIX, SCRATCH_SECONDS = "tmp", 3600


def program_of(version: Version) -> programs.Bot:
    """The version, ready to play. Builds it in the sandbox unless this machine has done so."""
    name = version.bot.name
    if version.is_house:
        return dataclasses.replace(programs.house_bot(name.removeprefix(PREFIX)), name=name)
    folder: Path = settings.BUILDS_FOLDER / Path(version.file.name or "").name
    if not folder.exists():
        _build(version, folder)
    folder.touch()
    return programs.open_bot(name, folder)


def _build(version: Version, folder: Path) -> None:
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=folder.parent) as scratch:
        upload = Path(scratch, "upload", version.file_name)
        upload.parent.mkdir()
        with version.file.open("rb") as stored, upload.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        built = Path(scratch, "built")
        programs.build_bot(version.bot.name, upload, built)
        try:
            built.rename(folder)
        except OSError:
            # Another worker on this machine may have finished the same build first.
            if not folder.exists():
                raise


def drop_unused_builds() -> None:
    """And those whose source has been deleted, since a build can hold it."""
    folders = {f"uploads/{each.name}": each for each in settings.BUILDS_FOLDER.iterdir()}
    stored = set(Version.objects.filter(file__in=folders).values_list("file", flat=True))
    for name, folder in folders.items():
        kept = UNUSED_SECONDS if name in stored else 0
        if folder.name.startswith(SCRATCH_PREFIX):
            kept = SCRATCH_SECONDS
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime <= time.time() - kept:
                shutil.rmtree(folder, ignore_errors=True)
