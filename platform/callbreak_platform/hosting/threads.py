"""Runs Django's WSGI application under ASGI, on a fixed number of threads.

Django's ASGI application gives each request a new thread, and so a new database connection, and
keeps both until the client has read the answer. So do the usual adapters, from a pool. Here a
request has a thread only while its view runs, and a download only while a piece is made.

Each piece may be made on another thread, so a download must keep no cursor open between pieces.
"""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from contextvars import copy_context
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import close_old_connections
from django.http import FileResponse

from callbreak_platform.middleware.admission import THREADS, Admission
from callbreak_platform.web.asgi import (
    SCOPE,
    TRY_AGAIN,
    Receive,
    Scope,
    Send,
    headers_of,
    length_of,
    until_gone,
)

# Apart from the pages' threads, so that a page never waits in line behind downloads.
DOWNLOAD_THREADS = 3
PIECE_BYTES = 64 * 1024
# The server holds several messages for a client that does not read, so they are smaller.
MESSAGE_BYTES = 16 * 1024
# Before each new try of a request that asks for one: 20 s in all.
PAUSES = (0.1, 0.2, 0.4, 0.8, 1.5, 2, 3, 4, 4, 4)


class _Answer(NamedTuple):
    start: dict[str, Any]
    response: Any
    try_again: bool


class DjangoOnThreads:
    def __init__(self) -> None:
        self.django = WSGIHandler()
        self.admission = Admission()
        self.pages = ThreadPoolExecutor(THREADS, "page")
        self.downloads = ThreadPoolExecutor(DOWNLOAD_THREADS, "download")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            more = scope["method"] != "GET" or length_of(scope) > 0
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return
                body.write(message.get("body", b""))
                more = message.get("more_body", False)
            gone = asyncio.create_task(until_gone(receive))
            try:
                answer, pauses = await self._in_turn(scope, body, gone), list(PAUSES)
                while answer and answer.try_again and pauses:
                    await asyncio.sleep(pauses.pop(0))
                    answer = await self._in_turn(scope, body, gone)
                body.close()  # It must not stay on disk while the client reads.
                if answer:
                    await self._send(answer, gone, send, head=scope["method"] == "HEAD")
            finally:
                gone.cancel()

    async def _in_turn(
        self, scope: Scope, body: IO[bytes], gone: asyncio.Task[None]
    ) -> _Answer | None:
        """None if the client left while in line, so the line is no longer than the connections."""
        async with AsyncExitStack() as place:
            entering = asyncio.create_task(place.enter_async_context(self.admission.turn(scope)))
            await asyncio.wait([entering, gone], return_when=asyncio.FIRST_COMPLETED)
            if entering.cancel():
                return None
            running = self.pages.submit(copy_context().run, self._respond, scope, body)
            return await asyncio.wrap_future(running)

    def _respond(self, scope: Scope, body: IO[bytes]) -> _Answer:
        start: dict[str, Any] = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
            start["status"] = int(status[:3])
            start["headers"] = [
                (name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers
            ]

        body.seek(0)
        environ = _environ(scope, body)
        response = self.django(environ, start_response)
        if isinstance(response, FileResponse):
            response.block_size = PIECE_BYTES
        if not response.streaming:
            response.close()
        return _Answer(start, response, TRY_AGAIN in environ)

    async def _send(
        self, answer: _Answer, gone: asyncio.Task[None], send: Send, *, head: bool
    ) -> None:
        response, loop = answer.response, asyncio.get_running_loop()
        await send(answer.start)
        if not response.streaming:
            return await send({"type": "http.response.body", "body": response.content})
        pieces = iter(() if head else response)
        try:
            while not gone.done():
                piece = await loop.run_in_executor(self.downloads, _next_piece, pieces)
                if piece is None:
                    return await send({"type": "http.response.body"})
                for at in range(0, len(piece), MESSAGE_BYTES):
                    part = piece[at : at + MESSAGE_BYTES]
                    await send({"type": "http.response.body", "body": part, "more_body": True})
        finally:
            self.downloads.submit(response.close)
        return None


def _environ(scope: Scope, body: IO[bytes]) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        SCOPE: scope,
    }
    for name, value in headers_of(scope).items():
        if "_" not in name:  # X_Forwarded_For would pass for the proxy's X-Forwarded-For.
            prefix = "" if name in ("content-length", "content-type") else "HTTP_"
            environ[prefix + name.upper().replace("-", "_")] = value
    return environ


def _next_piece(pieces: Iterator[bytes]) -> bytes | None:
    close_old_connections()
    return next(pieces, None)
