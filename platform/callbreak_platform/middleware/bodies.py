"""Limits on request bodies. Django stores a whole body before any of its middleware runs."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from django.conf import settings

from callbreak_platform.middleware.asgi import (
    App,
    Message,
    Receive,
    Scope,
    Send,
    header,
    refuse_as_busy,
    sender_of,
)
from callbreak_platform.middleware.requests import MAX_REQUEST_BYTES

MAX_STORED_BYTES = 1 << 30
NO_ROOM = "Too many large uploads are arriving at once. Send yours again in a minute."


def refuse_bodies_unread(app: App) -> App:
    """Keeps back a body that `refuse_unusable_requests` will refuse from its headers alone."""

    async def wrapper(scope: Scope, receive: Receive, send: Send) -> None:
        length = int(header(scope, b"content-length") or 0)
        if length <= MAX_REQUEST_BYTES and header(scope, b"transfer-encoding") is None:
            return await app(scope, receive, send)
        unsent: list[Message] = [{"type": "http.request"}]
        answered = asyncio.Event()

        async def receive_nothing() -> Message:
            if unsent:
                return unsent.pop()
            await answered.wait()  # To read sooner would tell the client "100 Continue".
            while (message := await receive())["type"] != "http.disconnect":
                pass
            return message

        async def answer(message: Message) -> None:
            await send(message)
            answered.set()

        return await app(scope, receive_nothing, answer)

    return wrapper


@dataclass(eq=False)
class _Body:
    sender: str
    size: int = 0
    whole: bool = False
    turned_away: asyncio.Future[None] = field(default_factory=asyncio.Future)


class ShareDiskAmongBodies:
    """When the bodies on disk pass their limit, the address that has sent most loses one.

    To refuse the newest instead would let one person's stalled uploads keep everybody's out.
    """

    def __init__(self, app: App, most_bytes: int = MAX_STORED_BYTES) -> None:
        self.app = app
        self.most_bytes = most_bytes
        self.bodies: set[_Body] = set()
        self.stored = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if int(header(scope, b"content-length") or 0) <= settings.FILE_UPLOAD_MAX_MEMORY_SIZE:
            return await self.app(scope, receive, send)
        body = _Body(sender_of(scope))

        async def answer(message: Message) -> None:
            self._release(body)  # The view has run, and the body's file is gone.
            await send(message)

        self.bodies.add(body)
        try:
            await self.app(scope, lambda: self._receive(body, receive), answer)
        finally:
            self._release(body)
        if body.turned_away.done():
            await refuse_as_busy(scope, send, NO_ROOM)
        return None

    async def _receive(self, body: _Body, receive: Receive) -> Message:
        if body.whole:
            return await receive()
        arrival = asyncio.ensure_future(receive())
        try:
            either: list[asyncio.Future[Message] | asyncio.Future[None]] = [
                arrival,
                body.turned_away,
            ]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        finally:
            arrival.cancel()
        if not body.turned_away.done():
            self._count(body, len(arrival.result().get("body", b"")))
        if body.turned_away.done():
            return {"type": "http.disconnect"}
        body.whole = not arrival.result().get("more_body")
        return arrival.result()

    def _count(self, body: _Body, size: int) -> None:
        if body in self.bodies:
            body.size += size
            self.stored += size
        while self.stored > self.most_bytes:
            sent: Counter[str] = Counter()
            for each in self.bodies:
                sent[each.sender] += each.size
            unfinished = (each for each in self.bodies if not each.whole)
            loser = max(unfinished, key=lambda each: (sent[each.sender], each.size))
            self._release(loser)
            loser.turned_away.set_result(None)

    def _release(self, body: _Body) -> None:
        if body in self.bodies:
            self.bodies.remove(body)
            self.stored -= body.size
