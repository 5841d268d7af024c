"""Django under ASGI, on a fixed number of threads.

Django's own handler gives each request a new thread, and so a new database connection, and keeps
both until the client has read the answer. It also reads a synchronous download into memory whole.
Here a request has a thread only while its view runs, and a download only while a piece is made.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, cast

from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse

from callbreak_platform.middleware.asgi import Receive, Scope, Send

PAGE_THREADS = 12
# Apart from the pages' threads, so that a page never waits in line behind downloads.
DOWNLOAD_THREADS = 3


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.pages = ThreadPoolExecutor(PAGE_THREADS, "page")
        self.downloads = ThreadPoolExecutor(DOWNLOAD_THREADS, "download")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            response = await asyncio.wrap_future(self.pages.submit(self._respond, scope, body))
        if isinstance(response, StreamingHttpResponse):
            await self._stream(response, receive, send, head=scope["method"] == "HEAD")
        else:
            await self.send_response(response, send)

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
        self, response: StreamingHttpResponse, receive: Receive, send: Send, *, head: bool
    ) -> None:
        """Until the response ends or the client goes."""
        if head:
            response.streaming_content = []
        if not response.is_async:
            pieces = cast(Iterator[bytes], response.streaming_content)
            response.streaming_content = self._from_threads(lambda: _next_piece(pieces))
        sending = asyncio.create_task(self.send_response(response, send))
        gone = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([sending, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            gone.cancel()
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


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    close_old_connections()
    return next(pieces, None)
