"""Watches the revisions of topics, with one database connection for all of a process's readers."""

import asyncio
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import close_old_connections

from callbreak_platform import changes

# Reads from the database the revision of each key, such as "7" of the topic "season/7". Anyone may
# hear a revision, and when it changes. A key that does not exist is left out.
Revisions = Callable[[Collection[str]], dict[str, str]]

# However many topics change, or readers come, the database is asked no more often than this.
REST_SECONDS = 0.02

logger = logging.getLogger(__name__)


@dataclass
class Topic:
    readers: set[asyncio.Event] = field(default_factory=set)
    # None until it has been read, and empty if there is no such topic.
    revision: str | None = None


class Watcher:
    def __init__(self, kinds: Mapping[str, Revisions]) -> None:
        self.kinds = kinds
        self._topics: dict[str, Topic] = {}
        self._due: set[str] = set()
        self._wake = asyncio.Event()
        self._checking: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "watcher")

    @contextmanager
    def watching(self, name: str, news: asyncio.Event) -> Iterator[Topic]:
        """`news` is set once the topic's revision is known, and whenever it changes."""
        if self._checking is None:
            self._checking = asyncio.create_task(self._check())
            loop = asyncio.get_running_loop()
            threading.Thread(target=self._listen, args=[loop], daemon=True).start()
        topic = self._topics.setdefault(name, Topic())
        topic.readers.add(news)
        if topic.revision is None:
            self._look_at(name)
        else:
            news.set()
        try:
            yield topic
        finally:
            topic.readers.remove(news)
            if not topic.readers:
                del self._topics[name]

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        for name in changes.listen():
            try:
                loop.call_soon_threadsafe(self._look_at, name)
            except RuntimeError:  # The server has stopped.
                return

    def _look_at(self, name: str | None) -> None:
        if watched := self._topics.keys() if name is None else self._topics.keys() & {name}:
            self._due.update(watched)
            self._wake.set()

    async def _check(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            due = {name: self._topics[name] for name in self._due if name in self._topics}
            self._due.clear()
            revisions = await asyncio.wrap_future(self._thread.submit(self._read, list(due)))
            for name, revision in revisions.items():
                if due[name].revision != revision:
                    due[name].revision = revision
                    for news in due[name].readers:
                        news.set()
            await asyncio.sleep(REST_SECONDS)

    def _read(self, names: list[str]) -> dict[str, str]:
        keys = defaultdict(list)
        for name in names:
            kind, _, key = name.partition("/")
            keys[kind].append(key)
        revisions: dict[str, str] = {}
        try:
            close_old_connections()
            for kind, wanted in keys.items():
                found = self.kinds[kind](wanted)
                revisions |= {f"{kind}/{key}": found.get(key, "") for key in wanted}
        except Exception:
            # The watcher must outlive an outage. Its next check asks again.
            logger.exception("Could not look for changes")
        return revisions
