"""Tells other processes that a topic, such as "season/7", may have changed.

The message only wakes them, and they then ask the database. So a lost one costs a few seconds, and
a needless one shows nothing.
"""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from django.db import transaction
from redis import Redis, RedisError

from callbreak_platform.redis_client import redis_client

CHANNEL = "callbreak.changes"
# How often a listener is told to look at everything, although no message has come.
CHECK_SECONDS = 10
CHECK_SECONDS_WITHOUT_REDIS = 1

logger = logging.getLogger(__name__)


def publish(topic: str) -> None:
    """Once the transaction has been committed, if there is one."""
    transaction.on_commit(partial(_send, topic))


def _send(topic: str) -> None:
    try:
        if client := redis_client():
            client.publish(CHANNEL, topic)
    except RedisError as error:
        logger.warning("Could not announce a change: %s", error)


def listen() -> Iterator[str | None]:
    """Each topic as it is published, for ever, so it needs a thread of its own.

    None means that anything may have changed. While Redis is away, that comes every second.
    """
    while True:
        if client := redis_client():
            with suppress(RedisError, OSError):
                yield from _messages(client)
        yield None
        time.sleep(CHECK_SECONDS_WITHOUT_REDIS)


def _messages(client: Redis) -> Iterator[str | None]:
    with client.pubsub() as messages:  # type: ignore[no-untyped-call]
        messages.subscribe(CHANNEL)
        check_at = time.monotonic() + CHECK_SECONDS
        while True:
            if message := messages.get_message(timeout=max(check_at - time.monotonic(), 0)):
                # The other kind confirms the subscription, before which messages were missed.
                yield message["data"].decode() if message["type"] == "message" else None
            if time.monotonic() >= check_at:
                check_at = time.monotonic() + CHECK_SECONDS
                yield None
