"""Lets one of several equal requests act, and keeps its outcome for the others."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.core.cache import caches
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from callbreak_platform.outages import OUTAGES

KEPT_SECONDS = 24 * 3600
WAIT_SECONDS = 20
# The claim of a process that was killed ends by itself.
CLAIM_SECONDS = 300
_CLAIMED = "claimed"


class StillBusyError(Exception):
    """The first request has not ended in the time that its twin can wait."""


@dataclass
class Turn:
    """`earlier` is what a twin left. If there is none, act, and set `outcome` to have it kept."""

    earlier: dict[str, Any] | None = None
    outcome: dict[str, Any] | None = None


def digest(*parts: object) -> str:
    """Keyed, since a form can hold a password."""
    return salted_hmac("sent once", json.dumps(parts), algorithm="sha256").hexdigest()


def content_digest(request: HttpRequest) -> str:
    """The same for the same address, fields and files, whatever the multipart boundary."""
    if request.content_type not in ("multipart/form-data", "application/x-www-form-urlencoded"):
        return digest(request.get_full_path(), sha256(request.body).hexdigest())
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            files.append((field, upload.name, sha256(upload.read()).hexdigest()))
            upload.seek(0)
    return digest(request.get_full_path(), sorted(request.POST.lists()), files)


@contextmanager
def turn_at(key: str) -> Iterator[Turn]:
    turn = Turn(earlier=_claim(key))
    try:
        yield turn
    finally:
        if turn.earlier is None:
            # What was done is done, so its answer goes out even if it cannot be kept.
            with suppress(*OUTAGES):
                _release(key, turn.outcome)


def _claim(key: str) -> dict[str, Any] | None:
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        found = caches["sent"].get(key)
        if isinstance(found, dict):
            return found
        if found is None and caches["sent"].add(key, _CLAIMED, CLAIM_SECONDS):
            return None
        time.sleep(0.05)
    raise StillBusyError


def _release(key: str, outcome: dict[str, Any] | None) -> None:
    if outcome is None:
        caches["sent"].delete(key)
        return
    caches["sent"].set(key, outcome, KEPT_SECONDS)
    # The cache would keep old answers, with the names in them, until its table was full.
    table = connection.ops.quote_name(str(settings.CACHES["sent"]["LOCATION"]))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {table} WHERE expires < %s", [now])
