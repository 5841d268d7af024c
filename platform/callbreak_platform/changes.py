"""Tells the web processes that a topic, such as "season/7", may have changed.

The message only wakes their watchers, which then ask the database. So a lost one costs a few
seconds, and a needless one shows nothing. `middleware/events.py` is the other end.
"""

import logging
from functools import partial

from django.db import transaction
from redis import RedisError

from callbreak_platform.redis_client import redis_client

CHANNEL = "callbreak.changes"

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
