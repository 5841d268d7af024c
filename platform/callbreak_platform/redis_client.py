"""The way to the site's Redis, for all but Celery and the cache, which take the same address."""

from functools import cache

from django.conf import settings
from redis import Redis

TIMEOUT_SECONDS = 2


def redis_client() -> Redis | None:
    """None where there is no Redis, as in `manage.py shell` beside `serve`, whose own is private.

    Threads and forked processes can share it. Its calls raise `RedisError` while Redis is away.
    """
    return _client_of(settings.REDIS_URL) if settings.REDIS_URL else None


@cache
def _client_of(url: str) -> Redis:
    # So that a listener notices a dead link. A Unix socket refuses the option.
    over_tcp = {} if url.startswith("unix:") else {"socket_keepalive": True}
    return Redis.from_url(
        url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS, **over_tcp
    )
