"""Server-sent events at /events/KIND/KEY, which send the topic's mark when it changes.

A reader costs no thread and no database connection. docs/audience.md says how to add a kind.
"""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress

from callbreak_platform.middleware.asgi import App, Receive, Scope, Send, refuse_as_busy
from callbreak_platform.middleware.watcher import Marks, Topic, Watcher
from callbreak_platform.seasons.marks import season_marks
from callbreak_platform.shows.queries import show_marks
from callbreak_platform.tables.queries import table_marks

KINDS: dict[str, Marks] = {"season": season_marks, "show": show_marks, "table": table_marks}

# In each process. A page that is refused polls instead.
MAX_READERS = 2000
MAX_TOPICS = 500
# A proxy closes a stream that stays silent.
HEARTBEAT_SECONDS = 25
# The browser then connects again, so a reader who has vanished does not keep a place.
STREAM_SECONDS = 900

_PATH = re.compile(r"/events/(?P<topic>(?P<kind>[a-z]+)/[A-Za-z0-9_-]{1,64})")
_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


class Events:
    def __init__(self, app: App, kinds: Mapping[str, Marks] = KINDS) -> None:
        self.app = app
        self._watcher = Watcher(kinds)
        self._readers = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = _PATH.fullmatch(scope["path"]) if scope.get("method") == "GET" else None
        if not asked or asked["kind"] not in self._watcher.kinds:
            await self.app(scope, receive, send)
        elif self._has_room_for(asked["topic"]):
            await self._serve(asked["topic"], receive, send)
        else:
            await refuse_as_busy(scope, send, "Too many pages are listening. Poll instead.")

    def _has_room_for(self, name: str) -> bool:
        topics = self._watcher.topics
        return self._readers < MAX_READERS and (name in topics or len(topics) < MAX_TOPICS)

    async def _serve(self, name: str, receive: Receive, send: Send) -> None:
        news = asyncio.Event()
        left = asyncio.create_task(_until_gone(receive))
        left.add_done_callback(lambda _: news.set())
        self._readers += 1
        try:
            with self._watcher.watching(name, news) as topic:
                await _stream(topic, news, left, send)
        finally:
            self._readers -= 1
            left.cancel()


async def _until_gone(receive: Receive) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(STREAM_SECONDS):
            while (await receive())["type"] != "http.disconnect":
                pass


async def _stream(topic: Topic, news: asyncio.Event, left: asyncio.Task[None], send: Send) -> None:
    await _wait_for(news)
    if not topic.mark:
        await send({"type": "http.response.start", "status": 503 if topic.mark is None else 404})
    else:
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
    told = None
    # The server cancels the open streams when it stops, which is no error.
    with suppress(asyncio.CancelledError):
        while topic.mark and not left.done():
            line = b":\n\n" if topic.mark == told else f"data: {topic.mark}\n\n".encode()
            told = topic.mark
            await send({"type": "http.response.body", "body": line, "more_body": True})
            await _wait_for(news)
    await send({"type": "http.response.body"})


async def _wait_for(news: asyncio.Event) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(HEARTBEAT_SECONDS):
            await news.wait()
    news.clear()
