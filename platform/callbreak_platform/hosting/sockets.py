"""Drops a client that has stopped reading. Granian has no setting for that, so Linux is asked."""

import socket
from contextlib import suppress

import psutil

from callbreak_platform.web.asgi import App, Receive, Scope, Send

UNREAD_SECONDS = 60
# Without this limit, megabytes are made and kept for a client that reads none of them.
UNSENT_BYTES = 16 * 1024


class LimitUnreadAnswers:
    """It acts at the first request, since Granian opens its socket after it has loaded the site."""

    def __init__(self, app: App) -> None:
        self.app = app
        self._is_set_up = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._is_set_up:
            self._is_set_up = True
            # Later connections inherit the limits from the socket that listens.
            for found in psutil.Process().net_connections("tcp"):
                if found.laddr and found.laddr.port == int(scope["server"][1]):
                    with suppress(OSError):  # It has been closed meanwhile.
                        _limit(found.fd)
        await self.app(scope, receive, send)


def _limit(fd: int) -> None:
    borrowed = socket.socket(fileno=fd)
    try:
        borrowed.setsockopt(socket.SOL_TCP, socket.TCP_USER_TIMEOUT, UNREAD_SECONDS * 1000)
        borrowed.setsockopt(socket.SOL_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
    finally:
        borrowed.detach()
