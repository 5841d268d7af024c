"""Brings the database up to date."""

import fcntl

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError

from callbreak_sandbox.errors import InputError


def migrate() -> None:
    # `serve` and `admin` are often started together, and only one may migrate at a time.
    with (settings.DATA_FOLDER / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        except DatabaseError as error:
            raise InputError(f"Cannot open the site's database: {error}") from None
