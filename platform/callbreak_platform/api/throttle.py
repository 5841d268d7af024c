"""The API's rate limit: for each user, and a wider one for each address that sends no token."""

import time
from contextlib import suppress
from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import caches
from redis import RedisError
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

# A whole classroom may be behind one address.
ADDRESS_SHARE = 4
# These stream whole histories, so each counts as many requests.
BULK_ACTIONS = ("replays", "download")
BULK_WEIGHT = 60


class Throttle(BaseThrottle):
    """One counter a minute, where the stock throttle rewrites a list of every recent request."""

    def allow_request(self, request: Request, view: Any) -> bool:
        limit = settings.API_REQUESTS_A_MINUTE
        if request.user.is_authenticated:
            who = f"user-{request.user.pk}"
        else:
            who, limit = get_adapter().get_client_ip(request), limit * ADDRESS_SHARE
        key = f"api-{who}-{int(time.time() // 60)}"
        weight = BULK_WEIGHT if getattr(view, "action", None) in BULK_ACTIONS else 1
        # While Redis is away or has just come back empty, the API stays open.
        with suppress(RedisError, ValueError):
            caches["rates"].add(key, 0, timeout=120)
            return bool(caches["rates"].incr(key, weight) <= limit)
        return True

    def wait(self) -> float:
        return 60 - time.time() % 60
