"""Lets one of several equal requests act, and keeps its answer for the others."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import Error
from django.db.models.functions import Now
from django.utils.crypto import salted_hmac

from callbreak_platform.idempotency.models import SentRequest
from callbreak_platform.jobs.leases import renewing

KEPT_FOR = timedelta(hours=24)
KEPT_FOR_ONE_OWNER = 1000

Answer = dict[str, Any]


class StillRunningError(Exception):
    """An equal request has the claim."""


def digest(*parts: object) -> str:
    """Keyed, since a form can hold a password."""
    return salted_hmac("idempotency", json.dumps(parts), algorithm="sha256").hexdigest()


class Claim:
    """`secret` is what only equal requests have. It finds the answer and decrypts it."""

    def __init__(self, *secret: object) -> None:
        self._key = digest("key", *secret)
        self._cipher = Fernet(urlsafe_b64encode(bytes.fromhex(digest("cipher", *secret))))
        self._rows = SentRequest.objects.filter(key=self._key)
        self._kept = False

    def earlier_answer(self) -> Answer | None:
        stored = self._rows.filter(expires_at__gt=Now()).values_list("answer", flat=True).first()
        if stored == "":
            raise StillRunningError
        return json.loads(self._cipher.decrypt(stored)) if stored else None

    @contextmanager
    def held(self) -> Iterator[None]:
        """It is renewed while the request runs, so that of a killed process soon lapses."""
        lease = Now() + timedelta(seconds=settings.LEASE_SECONDS)
        row, is_new = SentRequest.objects.get_or_create(
            key=self._key, defaults={"expires_at": lease}
        )
        lapsed = self._rows.filter(expires_at__lte=Now())
        if not is_new and not lapsed.update(answer="", expires_at=lease):
            raise StillRunningError
        claim = SentRequest.objects.filter(pk=row.pk, answer="")
        try:
            renew = partial(claim.update, expires_at=lease)
            with renewing("A request", renew, settings.LEASE_SECONDS / 4):
                yield
        finally:
            if not self._kept:
                with suppress(Error):  # Or else it lapses.
                    claim.delete()

    def keep(self, answer: Answer, owner: str) -> None:
        """Only the owner's own oldest answers make room for it."""
        sealed, owner = self._cipher.encrypt(json.dumps(answer).encode()).decode(), digest(owner)
        # What was done is done, so its answer goes out even if it cannot be kept.
        with suppress(Error):
            self._rows.update(answer=sealed, owner=owner, expires_at=Now() + KEPT_FOR)
            self._kept = True
            own = SentRequest.objects.filter(owner=owner).order_by("-pk")
            if surplus := list(own.values_list("pk", flat=True)[KEPT_FOR_ONE_OWNER:]):
                own.filter(pk__in=surplus).delete()


def forget_old_answers() -> None:
    SentRequest.objects.filter(expires_at__lt=Now()).delete()
