"""Deletes the stored uploads, replays and logs that no row names. docs/hosting.md has the rules.

A file is written before its row, so one without a row is at first only a suspect. It goes if it
still has none an hour later, by this process's own stopwatch. No two clocks are ever compared.
"""

import logging
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import islice, takewhile
from time import monotonic
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection

from callbreak_platform.bots.models import Version
from callbreak_platform.matches.models import MatchSet

GRACE_SECONDS = REST_SECONDS = 3600
# For one go, so that the scheduler's other duties are never kept waiting long.
LOOKS, DELETIONS = 5000, 200
MAX_SUSPECTS = 20_000
# It has an empty file for each database that has kept files in this storage.
USERS_FOLDER = "databases"

_UPLOAD = re.compile(r"uploads/[0-9a-f]{32}")
_OF_A_SET = re.compile(r"(?:replays|logs)/[0-9]+/(?P<set>[0-9]{1,18})-[0-9a-f-]{36}\.gz")

logger = logging.getLogger(__name__)


class Sweeper:
    def __init__(self) -> None:
        self._walk: Iterator[str] = iter(())
        self._next_walk = 0.0
        # When each was first seen without a row, the earliest first.
        self._suspects: dict[str, float] = {}
        self._has_warned = False

    def sweep(self) -> None:
        began = _first_file_time()
        if began is None or self._storage_is_shared():
            self._suspects.clear()
            return
        self._delete_overdue(began)
        self._look_further()

    def _storage_is_shared(self) -> bool:
        own = f"{USERS_FOLDER}/{_database_id()}"
        users = set(islice(_names_under(USERS_FOLDER), 10))
        if not default_storage.exists(own):
            default_storage.save(own, ContentFile(b""))
        # A storage adds a suffix if two schedulers save the same name at once.
        others = sorted(name for name in users if not name.startswith(own))
        if others and not self._has_warned:
            logger.warning(
                "Unused files are not swept, since another database has used this storage. "
                "If that one is gone for good, delete %s from the storage.",
                ", ".join(others),
            )
        self._has_warned = bool(others)
        return bool(others)

    def _delete_overdue(self, began: datetime) -> None:
        seen_by = monotonic() - GRACE_SECONDS
        overdue = takewhile(lambda name: self._suspects[name] <= seen_by, self._suspects)
        names = list(islice(overdue, DELETIONS))
        for name in names:
            del self._suspects[name]
        for name in _unused(names):
            if (written := _written_at(name)) and written >= began:
                default_storage.delete(name)
                logger.info("Deleted %s, which no row names", name)

    def _look_further(self) -> None:
        room = min(LOOKS, MAX_SUSPECTS - len(self._suspects))
        names = list(islice(self._walk, room))
        if room and not names and monotonic() >= self._next_walk:
            self._next_walk = monotonic() + REST_SECONDS
            self._walk = (
                name for folder in ("uploads", "replays", "logs") for name in _names_under(folder)
            )
            names = list(islice(self._walk, room))
        for name in _unused(names):
            self._suspects.setdefault(name, monotonic())


_sweeper = Sweeper()


def sweep_unused_files() -> None:
    """One bounded step, which goes on from where the last one stopped. For once a minute."""
    _sweeper.sweep()


def _unused(names: list[str]) -> set[str]:
    """Those that have the form of the site's own names, and that no row names or soon may."""
    uploads = set(filter(_UPLOAD.fullmatch, names))
    uploads -= set(Version.objects.filter(file__in=uploads).values_list("file", flat=True))
    set_of = {name: int(found["set"]) for name in names if (found := _OF_A_SET.fullmatch(name))}
    rows = MatchSet.objects.filter(pk__in=set(set_of.values()))
    named, unfinished = set(), set()
    for pk, job, *files in rows.values_list("pk", "job", "replays", "logs"):
        named.update(files)
        if job is not None:
            unfinished.add(pk)
    return uploads | {name for name, pk in set_of.items() if pk not in unfinished} - named


def _first_file_time() -> datetime | None:
    """When this database began to keep files here, by the storage's clock.

    None if it has none here: it is empty, as it is all through a restore, or it is the wrong one.
    """
    uploads = Version.objects.exclude(file="").order_by("pk").values_list("file", flat=True)
    replays = MatchSet.objects.exclude(replays="").order_by("pk").values_list("replays", flat=True)
    return min(filter(None, map(_written_at, [*uploads[:2], *replays[:2]])), default=None)


def _written_at(name: str) -> datetime | None:
    with suppress(FileNotFoundError):
        if default_storage.exists(name):
            return default_storage.get_modified_time(name)
    return None


def _database_id() -> str:
    """Its address tells it from a restored copy, and its first version from a new site there."""
    address = [connection.settings_dict[key] for key in ("HOST", "PORT", "NAME")]
    born = Version.objects.order_by("pk").values_list("created_at", flat=True).first()
    return uuid.uuid5(uuid.NAMESPACE_URL, " ".join(map(str, [*address, born]))).hex


def _names_under(folder: str) -> Iterator[str]:
    """One at a time: a storage's own `listdir` holds a whole folder in memory."""
    storage: Any = default_storage
    if not isinstance(storage, FileSystemStorage):
        yield from (each.key for each in storage.bucket.objects.filter(Prefix=f"{folder}/"))
        return
    with suppress(FileNotFoundError), os.scandir(storage.path(folder)) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _names_under(f"{folder}/{entry.name}")
            else:
                yield f"{folder}/{entry.name}"
