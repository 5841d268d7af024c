"""What the ASGI wrappers share: the protocol's types, who is asking, and a plain refusal."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

from callbreak_platform.networks import network_of

Scope = dict[str, Any]
Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Scope, Receive, Send], Awaitable[None]]


def header(scope: Scope, name: bytes) -> bytes | None:
    """The first header of that name, which is given in lower case."""
    return next((value for key, value in scope["headers"] if key == name), None)


def sender_of(scope: Scope) -> str:
    """The client's address, as the proxies that the settings trust have passed it on."""
    forwarded = b",".join(value for name, value in scope["headers"] if name == b"x-forwarded-for")
    hops = [*forwarded.decode("latin1").split(","), (scope.get("client") or [""])[0]]
    return network_of(hops[-1 - min(settings.ALLAUTH_TRUSTED_PROXY_COUNT, len(hops) - 1)].strip())


async def refuse_as_busy(scope: Scope, send: Send, reason: str) -> None:
    if scope["path"].startswith("/api/"):
        kind, body = b"application/json", json.dumps({"detail": reason})
    else:
        kind, body = b"text/plain; charset=utf-8", reason
    headers = [(b"content-type", kind), (b"retry-after", b"10")]
    await send({"type": "http.response.start", "status": 503, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})
