"""Django under ASGI, on a fixed number of threads.

Django's own handler gives each request a new thread, and so a new database connection, and keeps
both until the client has read the answer. It also reads a synchronous download into memory whole.
Here a request has a thread only while its view runs, and a download only while a piece is made.

Each piece may be made on another thread, so a download must keep no cursor open between pieces.
An asynchronous stream, such as events, runs on the event loop and has no thread at all.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from typing import IO, Any, cast

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse

from callbreak_platform.hosting.lines import Lines
from callbreak_platform.middleware.asgi import Message, Receive, Scope, Send

PAGE_THREADS = 12
# Apart from the pages' threads, so that a page never waits in line behind downloads.
DOWNLOAD_THREADS = 3

# Done once the client has disconnected.
Gone = asyncio.Future[Any]


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.pages = ThreadPoolExecutor(PAGE_THREADS, "page")
        self.downloads = ThreadPoolExecutor(DOWNLOAD_THREADS, "download")
        self.lines = Lines()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        gone = asyncio.ensure_future(receive())
        try:
            with body:
                response = await self._in_turn(scope, body, gone)
            if isinstance(response, StreamingHttpResponse):
                await self._stream(response, gone, send, head=scope["method"] == "HEAD")
            elif response is not None:
                await self.send_response(response, send)
        finally:
            gone.cancel()

    async def _in_turn(self, scope: Scope, body: IO[bytes], gone: Gone) -> HttpResponseBase | None:
        """None if the client left while in line, so the line is no longer than the connections."""
        async with AsyncExitStack() as place:
            in_line = self.lines.turn(scope["method"], scope["path"])
            entering = asyncio.ensure_future(place.enter_async_context(in_line))
            await asyncio.wait([entering, gone], return_when=asyncio.FIRST_COMPLETED)
            if entering.cancel():
                return None
            turn = self.pages.submit(self._respond, scope, body)
            answer = asyncio.wrap_future(turn)
            await asyncio.wait([answer, gone], return_when=asyncio.FIRST_COMPLETED)
            return None if turn.cancel() else await answer

    def _respond(self, scope: Scope, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else cast(HttpResponseBase, refusal)
        if isinstance(response, FileResponse):
            response.block_size = self.chunk_size
        if not response.streaming:
            response.close()
        elif request:
            request.close()  # Its uploads must not stay on disk while the client reads.
        return response

    async def _stream(
        self, response: StreamingHttpResponse, gone: Gone, send: Send, *, head: bool
    ) -> None:
        """Until the response ends or the client goes."""
        if head:
            response.streaming_content = []
        if head or response.has_header("Content-Length"):
            send = _ending_after(0 if head else int(response["Content-Length"]), send)
        if not response.is_async:
            pieces = cast(Iterator[bytes], response.streaming_content)
            response.streaming_content = self._from_threads(lambda: _next_piece(pieces))
        sending = asyncio.create_task(self.send_response(response, send))
        try:
            await asyncio.wait([sending, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            sending.cancel()
            await asyncio.wait([sending])
            await asyncio.wrap_future(self.downloads.submit(response.close))
        if not sending.cancelled():
            sending.result()

    async def _from_threads(self, make: Callable[[], bytes | None]) -> AsyncIterator[bytes]:
        while True:
            making = asyncio.wrap_future(self.downloads.submit(make))
            try:
                piece = await asyncio.shield(making)
            except asyncio.CancelledError:
                await asyncio.wait([making])  # A file cannot be closed under its reader.
                raise
            if piece is None:
                return
            yield piece


def _ending_after(size: int, send: Send) -> Send:
    """Ends the response with its last byte, and does not wait to learn that no piece follows.

    The client may send its next request at once, which must not look as if it was sent ahead.
    """
    left, ended = size, False

    async def sender(message: Message) -> None:
        nonlocal left, ended
        if ended:
            return
        left -= len(message.get("body", b""))
        ended = left <= 0
        if message["type"] == "http.response.body":
            await send({**message, "more_body": message.get("more_body") and not ended})
            return
        await send(message)
        if ended:
            await send({"type": "http.response.body"})

    return sender


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    close_old_connections()
    return next(pieces, None)
