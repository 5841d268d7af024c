"""The API's rate limit: for each user, and a wider one for each address that sends no token."""

import logging
import time
from functools import lru_cache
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

logger = logging.getLogger(__name__)


def _count(key: str, weight: int) -> int:
    rates = caches["rates"]
    try:
        return rates.incr(key, weight)
    except ValueError:  # It is the first of this minute.
        rates.add(key, 0, timeout=120)
        return rates.incr(key, weight)


class Throttle(BaseThrottle):
    """One counter a minute, where the stock throttle rewrites a list of every recent request."""

    def allow_request(self, request: Request, view: Any) -> bool:
        limit: int = settings.API_REQUESTS_A_MINUTE
        if request.user.is_authenticated:
            who = f"user-{request.user.pk}"
        else:
            who, limit = get_adapter().get_client_ip(request), limit * ADDRESS_SHARE
        minute = int(time.time() // 60)
        key = f"api-{who}-{minute}"
        weight = BULK_WEIGHT if getattr(view, "action", None) in BULK_ACTIONS else 1
        # While Redis is away or has just come back empty, the API stays open.
        try:
            return _count(key, weight) <= limit
        except (RedisError, ValueError) as error:
            _warn_once_in(minute, str(error))
            return True

    def wait(self) -> float:
        return 60 - time.time() % 60


@lru_cache(maxsize=8)
def _warn_once_in(minute: int, cause: str) -> None:
    logger.warning("The API's rate limit is off, because Redis cannot be used: %s", cause)
