"""Deadlines and limits on each connection. uvicorn has one only for the time between requests."""

import asyncio
import resource
import socket
from enum import Enum, auto
from http import HTTPStatus
from typing import Any, ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MOST_CONNECTIONS = 10_000
SPARE_FILES = 200
MAX_HEAD_BYTES = 64 * 1024
_PIECE_BYTES = 16 * 1024


class Awaited(Enum):
    REQUEST = auto()
    HEAD = auto()
    BODY = auto()
    NOTHING = auto()


def most_connections() -> int:
    """Each may have two files open: its socket, and an upload or a download."""
    open_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return min((open_files - SPARE_FILES) // 2, MOST_CONNECTIONS)


class Connection(HttpToolsProtocol):
    # A proxy must be the one to close an idle connection, or it may send a request just as the
    # site closes it, and answer 502. Caddy keeps one for 120 s.
    idle_seconds: float = 130
    head_seconds: float = 20
    # A body starts with this much time, and each byte earns some back, up to the same amount.
    body_seconds: float = 60
    body_bytes_a_second = 1000
    write_seconds: float = 60
    stop_seconds: float = 2

    # The connections that wait for their client, the one that has been silent longest first.
    waiting: ClassVar[dict["Connection", None]] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.awaited = Awaited.REQUEST
        self.read_by = 0.0
        self.read_timer: asyncio.TimerHandle | None = None
        self.write_timer: asyncio.TimerHandle | None = None
        self.head_bytes = 0
        self.deaf = False

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        # Without these, megabytes are made and kept for a client that reads none of them.
        transport.set_write_buffer_limits(0)
        transport.get_extra_info("socket").setsockopt(
            socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, _PIECE_BYTES
        )
        self._await(Awaited.REQUEST, self.idle_seconds)
        if len(self.connections) > most_connections():
            next(iter(self.waiting)).drop()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._forget()

    def drop(self) -> None:
        self._forget()
        if self.cycle:
            self.cycle.disconnected = True  # At once: `connection_lost` comes a moment later.
        self.transport.abort()

    def shutdown(self) -> None:
        super().shutdown()
        self.loop.call_later(self.stop_seconds, self.drop)  # Events never end by themselves.

    def data_received(self, data: bytes) -> None:
        for start in range(0, len(data), _PIECE_BYTES):
            if self.deaf or self.transport.is_closing():
                return
            if self.awaited is Awaited.REQUEST:
                self._await(Awaited.HEAD, self.head_seconds)
            piece = data[start : start + _PIECE_BYTES]
            self.head_bytes += len(piece)  # `on_body` takes off what was not head.
            super().data_received(piece)
            if self.head_bytes >= MAX_HEAD_BYTES:
                self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE)

    def on_headers_complete(self) -> None:
        if self.cycle and not self.cycle.response_complete:
            # Requests sent ahead would queue in memory without limit. HTTP lets a server close
            # the connection instead, and the client then sends them again.
            self.cycle.keep_alive, self.deaf = False, True
            return
        super().on_headers_complete()
        self._await(Awaited.BODY, self.body_seconds)

    def on_body(self, body: bytes) -> None:
        if self.deaf:
            return
        self.head_bytes -= len(body)
        super().on_body(body)
        if not self.cycle.response_complete:  # The rest of a refused body earns no time.
            earned = self.read_by + len(body) / self.body_bytes_a_second
            self.read_by = min(earned, self.loop.time() + self.body_seconds)
            self._requeue()

    def on_message_complete(self) -> None:
        if self.deaf:
            return
        super().on_message_complete()
        self.head_bytes = 0
        if self.cycle.response_complete:
            self._await(Awaited.REQUEST, self.idle_seconds)
        else:
            self._await(Awaited.NOTHING)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._unset_keepalive_if_required()  # Any byte would cancel uvicorn's own timer.
        if self.awaited is Awaited.NOTHING:
            self._await(Awaited.REQUEST, self.idle_seconds)

    def pause_writing(self) -> None:
        super().pause_writing()
        self.write_timer = self.loop.call_later(self.write_seconds, self.drop)
        self._requeue()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self.write_timer:
            self.write_timer.cancel()
            self.write_timer = None
        self._requeue()

    def _await(self, awaited: Awaited, seconds: float = 0) -> None:
        self.awaited, self.read_by = awaited, self.loop.time() + seconds
        if self.read_timer:
            self.read_timer.cancel()
        if awaited is not Awaited.NOTHING:
            self.read_timer = self.loop.call_later(seconds, self._check_reading)
        self._requeue()

    def _check_reading(self) -> None:
        if (left := self.read_by - self.loop.time()) > 0:
            self.read_timer = self.loop.call_later(left, self._check_reading)
        elif self.awaited is Awaited.REQUEST:
            self.transport.close()
        else:
            self._refuse(HTTPStatus.REQUEST_TIMEOUT)

    def _refuse(self, status: HTTPStatus) -> None:
        answered = self.awaited is not Awaited.HEAD and self.cycle.response_started
        if not answered and not self.transport.is_closing():
            self.transport.write(
                f"HTTP/1.1 {status.value} {status.phrase}\r\nconnection: close\r\n"
                f"content-type: text/plain\r\ncontent-length: {len(status.phrase)}\r\n\r\n"
                f"{status.phrase}".encode()
            )
        if self.cycle:
            self.cycle.disconnected = True
        self.transport.close()

    def _requeue(self) -> None:
        self.waiting.pop(self, None)
        if self in self.connections and (self.awaited is not Awaited.NOTHING or self.write_timer):
            self.waiting[self] = None

    def _forget(self) -> None:
        self.connections.discard(self)
        self.waiting.pop(self, None)
        for timer in (self.read_timer, self.write_timer):
            if timer:
                timer.cancel()
