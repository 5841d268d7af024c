"""Two things that Granian has no setting for, so they are asked of Linux."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import suppress

import psutil

from callbreak_platform.web.asgi import App, Receive, Scope, Send

UNREAD_SECONDS = 60.0
# Without this limit, megabytes are made and kept for a client that reads none of them.
UNSENT_BYTES = 16 * 1024
LAST_WORDS_SECONDS = 1.0


class DropDeadConnections:
    """Drops one whose client has stopped reading, or whose answer broke off half way.

    Granian would keep the first for ever, and would end the second as if it were whole.
    """

    def __init__(self, app: App) -> None:
        self.app = app
        self._is_set_up = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._is_set_up:
            self._is_set_up = True
            for each in _sockets(scope):  # Later ones take these from the one that listens.
                each.setsockopt(socket.SOL_TCP, socket.TCP_USER_TIMEOUT, int(UNREAD_SECONDS * 1000))
                each.setsockopt(socket.SOL_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
        try:
            await self.app(scope, receive, send)
        except Exception:
            await asyncio.sleep(LAST_WORDS_SECONDS)
            await asyncio.to_thread(_hang_up, scope)
            raise


def _hang_up(scope: Scope) -> None:
    for each in _sockets(scope):
        with suppress(OSError):  # It has no client.
            if each.getpeername()[:2] == (scope["client"][0], int(scope["client"][1])):
                each.shutdown(socket.SHUT_RDWR)


def _sockets(scope: Scope) -> Iterator[socket.socket]:
    """This process's, on the server's port. They are only borrowed."""
    for found in psutil.Process().net_connections("tcp"):
        if found.laddr and found.laddr.port == int(scope["server"][1]):
            with suppress(OSError):  # It has been closed meanwhile.
                borrowed = socket.socket(fileno=found.fd)
                try:
                    yield borrowed
                finally:
                    borrowed.detach()
