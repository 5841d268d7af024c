"""Makes sure that a process has the site's database, up to date, and the site's own storage."""

import fcntl
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from callbreak_arena.errors import InputError
from callbreak_platform.bots.models import Version
from callbreak_platform.hosting.first_start import furnish_site
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.outages import OUTAGES
from callbreak_platform.storage import MARKER

# A worker that had the database but wrote its replays to its own disk would lose them for the site.
WRONG_STORAGE = (
    f"The storage has no {MARKER}, so it is not this site's. Every machine needs the same "
    "CALLBREAK_S3_BUCKET, or the same CALLBREAK_DATA folder."
)

logger = logging.getLogger(__name__)


@contextmanager
def migration_lock() -> Iterator[None]:
    """Parts are often started together, on one machine or several, and only one may migrate."""
    try:
        with (settings.DATA_FOLDER / "migrate.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_lock(hashtext('migrate'))")
            yield
    except (DatabaseError, *OUTAGES) as error:
        raise InputError(f"Cannot use the site's database or storage: {error}") from None
    finally:
        connection.close()  # Which lets go of PostgreSQL's lock.


def migrate() -> None:
    with migration_lock():
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        furnish_site()
        if not default_storage.exists(MARKER):
            if not _holds_the_sites_files():
                raise InputError(WRONG_STORAGE)
            mark_storage()


def _holds_the_sites_files() -> bool:
    samples = (
        Version.objects.exclude(file="").values_list("file", flat=True).first(),
        MatchSet.objects.exclude(replays="").values_list("replays", flat=True).first(),
    )
    return all(default_storage.exists(name) for name in samples if name)


def mark_storage() -> None:
    if not default_storage.exists(MARKER):
        default_storage.save(MARKER, ContentFile(b"This holds the files of a Call Break Arena.\n"))


def wait_until_ready() -> None:
    """For workers and schedulers, which leave migrating to the web server."""
    said = None
    while problem := _problem():
        if problem != said:
            logger.warning("Waiting. %s", problem)
            said = problem
        connection.close()
        time.sleep(1)


def _problem() -> str | None:
    try:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return "The database is not migrated yet, which `callbreak web` does."
        return None if default_storage.exists(MARKER) else WRONG_STORAGE
    except OUTAGES as error:
        return f"Cannot reach the database or the storage: {error}"
