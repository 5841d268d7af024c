"""Limits on request bodies. Django stores a whole body before any of its middleware runs."""

from callbreak_platform.middleware.asgi import App, Message, Receive, Scope, Send, header
from callbreak_platform.middleware.requests import MAX_REQUEST_BYTES


class LimitBodies:
    def __init__(self, app: App) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        length = int(header(scope, b"content-length") or 0)
        if length > MAX_REQUEST_BYTES or header(scope, b"transfer-encoding") is not None:
            # `refuse_unusable_requests` words the refusal, from the headers alone.
            await self.app(scope, _no_body, send)
        else:
            await self.app(scope, receive, send)


async def _no_body() -> Message:
    return {"type": "http.request"}
