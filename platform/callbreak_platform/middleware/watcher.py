"""Watches topics for all the readers of one process. With no readers it does nothing at all."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.conf import settings
from django.db import close_old_connections
from redis import RedisError
from redis.asyncio import Redis

from callbreak_platform.changes import CHANNEL

# Reads from the database the present mark of each key, such as "7" of the topic "season/7". Anyone
# may hear a mark, and when it changes. A key that does not exist is left out.
Marks = Callable[[Collection[str]], dict[str, str]]

# How often the database is asked although no message has come.
CHECK_SECONDS = 10
CHECK_SECONDS_WITHOUT_REDIS = 1
# However many topics change, or readers come, it is asked no more often than this.
REST_SECONDS = 0.02

logger = logging.getLogger(__name__)


@dataclass
class Topic:
    readers: set[asyncio.Event] = field(default_factory=set)
    # None until it has been read, and empty if there is no such topic.
    mark: str | None = None


class Watcher:
    def __init__(self, kinds: Mapping[str, Marks]) -> None:
        self.kinds = kinds
        self.topics: dict[str, Topic] = {}
        self._due: set[str] = set()
        self._wake = asyncio.Event()
        self._hears_redis = False
        self._tasks: list[asyncio.Task[None]] = []
        self._thread = ThreadPoolExecutor(1, "watcher")

    @contextmanager
    def watching(self, name: str, news: asyncio.Event) -> Iterator[Topic]:
        """`news` is set once the topic's mark is known, and whenever it changes."""
        if not self.topics:
            self._tasks = [
                asyncio.create_task(job()) for job in (self._check, self._listen, self._tick)
            ]
        topic = self.topics.setdefault(name, Topic())
        topic.readers.add(news)
        if topic.mark is None:
            self._look_at([name])
        else:
            news.set()
        try:
            yield topic
        finally:
            topic.readers.remove(news)
            if not topic.readers:
                del self.topics[name]
            if not self.topics:
                for task in self._tasks:
                    task.cancel()

    def _look_at(self, names: Collection[str]) -> None:
        if watched := [name for name in names if name in self.topics]:
            self._due.update(watched)
            self._wake.set()

    async def _tick(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS if self._hears_redis else CHECK_SECONDS_WITHOUT_REDIS)
            self._look_at(self.topics)

    async def _listen(self) -> None:
        while settings.REDIS_URL:
            try:
                with suppress(RedisError, OSError):
                    await self._hear_redis()
            finally:
                self._hears_redis = False
            # `_tick` may be in its long sleep.
            self._look_at(self.topics)
            await asyncio.sleep(CHECK_SECONDS_WITHOUT_REDIS)

    async def _hear_redis(self) -> None:
        # A Unix socket refuses this option.
        over_tcp = {} if settings.REDIS_URL.startswith("unix:") else {"socket_keepalive": True}
        client = Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, **over_tcp)
        async with client, client.pubsub() as messages:
            await messages.subscribe(CHANNEL)
            async for message in messages.listen():
                self._hears_redis = True
                # The first confirms the subscription. Anything may have changed before it.
                named = message["type"] == "message"
                self._look_at([message["data"].decode()] if named else self.topics)

    async def _check(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            due = {name: self.topics[name] for name in self._due if name in self.topics}
            self._due.clear()
            marks = await asyncio.wrap_future(self._thread.submit(self._read, list(due)))
            for name, mark in marks.items():
                if due[name].mark != mark:
                    due[name].mark = mark
                    for news in due[name].readers:
                        news.set()
            await asyncio.sleep(REST_SECONDS)

    def _read(self, names: list[str]) -> dict[str, str]:
        keys = defaultdict(list)
        for name in names:
            kind, _, key = name.partition("/")
            keys[kind].append(key)
        marks: dict[str, str] = {}
        try:
            close_old_connections()
            for kind, wanted in keys.items():
                found = self.kinds[kind](wanted)
                marks |= {f"{kind}/{key}": found.get(key, "") for key in wanted}
        except Exception:
            # The watcher must outlive an outage. Its next check asks again.
            logger.exception("Could not look for changes")
        return marks
