"""Serves the busiest public pages from copies that are at most a second old.

A copy is made from a request of this module's own, which has no session, token or messages. So it
cannot hold anything that a stranger may not see. docs/architecture.md has the rules.
"""

import asyncio
import gzip
import hashlib
import re
import time
import uuid
from typing import NamedTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.cache.backends.locmem import LocMemCache
from django.http import parse_cookie
from django.utils.http import parse_etags

from callbreak_platform.middleware.asgi import App, Message, Receive, Scope, Send
from callbreak_platform.pages.shared_parts import FRESH_SECONDS, SCOPE_KEY, SharedParts

PAGES = re.compile(
    r"/|/leaderboard/|/matches/\d{1,18}/|/seasons/(\d{1,18}/((entries|fixtures|log|show)/)?)?"
)
# If a stranger may have one of these, everyone gets the same.
SAME_FOR_ALL = re.compile(r"/matches/\d{1,18}/story\.json|/seasons/\d{1,18}/show/now\.json")
MAX_COPIES = 200
MAX_PACKED_BYTES = 250_000
MAX_KEY_LENGTH = 1000

# All that the site is told of the reader.
_HEADERS = (b"host", b"x-forwarded-proto", b"hx-request")
_COOKIES = ("theme", "zone")
_VARY = b"Cookie, Accept-Encoding, HX-Request, Public-Copy"

Headers = list[tuple[bytes, bytes]]


class Copy(NamedTuple):
    begun_at: float
    # Empty if the answer cannot be shared.
    packed: bytes = b""
    etag: str = ""
    headers: tuple[tuple[bytes, bytes], ...] = ()


class PageCopies:
    def __init__(self, app: App) -> None:
        self.app = app
        self._copies = LocMemCache(uuid.uuid4().hex, {"OPTIONS": {"MAX_ENTRIES": MAX_COPIES}})
        self._making: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._parts = SharedParts()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] == "GET":
            headers = _joined(scope["headers"])
            if _will_do_with_a_copy(scope["path"], headers):
                copy = await self._copy(_as_a_stranger(scope, headers), headers)
                if copy.packed:
                    await _send(copy, headers, send)
                    return
            scope = {**scope, SCOPE_KEY: self._parts}
        await self.app(scope, receive, send)

    async def _copy(self, scope: Scope, headers: dict[bytes, bytes]) -> Copy:
        """Of all who ask at once, one has it made and the others wait for that."""
        asked_at = time.monotonic()
        # A page that has heard of a change names it, and so gets no copy from before it.
        asked = [scope[part] for part in ("scheme", "path", "query_string", "headers")]
        words = repr([*asked, headers.get(b"after-change")])
        if len(words) > MAX_KEY_LENGTH:
            return Copy(asked_at)
        key = hashlib.sha256(words.encode()).hexdigest()
        async with self._making.setdefault(key, asyncio.Lock()):
            copy: Copy | None = self._copies.get(key)
            if copy is None or copy.begun_at < asked_at - FRESH_SECONDS:
                copy = await _make(self.app, scope)
                self._copies.set(key, copy)
            return copy


def _joined(pairs: Headers) -> dict[bytes, bytes]:
    headers: dict[bytes, bytes] = {}
    for name, value in pairs:
        between = b"; " if name == b"cookie" else b","
        headers[name] = headers[name] + between + value if name in headers else value
    return headers


def _cookies(headers: dict[bytes, bytes]) -> dict[str, str]:
    return parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))


def _will_do_with_a_copy(path: str, headers: dict[bytes, bytes]) -> bool:
    if headers.keys() & {b"authorization", b"content-length", b"transfer-encoding"}:
        return False
    if SAME_FOR_ALL.fullmatch(path):
        return True
    personal = _cookies(headers).keys() & {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}
    return bool(PAGES.fullmatch(path)) and (b"public-copy" in headers or not personal)


def _as_a_stranger(scope: Scope, headers: dict[bytes, bytes]) -> Scope:
    told = [(name, headers[name]) for name in _HEADERS if name in headers]
    if not SAME_FOR_ALL.fullmatch(scope["path"]):
        cookies = _cookies(headers)
        plain = [name for name in _COOKIES if re.fullmatch(r"[\w/+-]+", cookies.get(name, ""))]
        told.append((b"cookie", "; ".join(f"{name}={cookies[name]}" for name in plain).encode()))
    return {**scope, "headers": told}


async def _make(app: App, scope: Scope) -> Copy:
    begun_at = time.monotonic()
    request: asyncio.Queue[Message] = asyncio.Queue()
    request.put_nowait({"type": "http.request"})
    answer: list[Message] = []

    async def keep(message: Message) -> None:
        answer.append(message)

    await app(scope, request.get, keep)
    start, *parts = answer
    headers = [(name.lower(), value) for name, value in start["headers"]]
    # A page with a CSRF token always sets its cookie.
    if start["status"] != 200 or b"set-cookie" in dict(headers):
        return Copy(begun_at)
    body = b"".join(part.get("body", b"") for part in parts)
    packed = await asyncio.to_thread(gzip.compress, body, 6)
    if len(packed) > MAX_PACKED_BYTES:
        return Copy(begun_at)
    etag = f'W/"{hashlib.sha256(body).hexdigest()[:32]}"'
    own = {b"etag": etag.encode(), b"vary": _VARY, b"cache-control": b"private, no-cache"}
    kept = [pair for pair in headers if pair[0] not in {*own, b"content-length"}]
    return Copy(begun_at, packed, etag, (*kept, *own.items()))


async def _send(copy: Copy, asked: dict[bytes, bytes], send: Send) -> None:
    status, body, headers = 200, copy.packed, list(copy.headers)
    if copy.etag in parse_etags(asked.get(b"if-none-match", b"").decode("latin-1")):
        status, body = 304, b""
    elif b"gzip" in asked.get(b"accept-encoding", b""):
        headers.append((b"content-encoding", b"gzip"))
    else:
        body = gzip.decompress(body)
    if body:
        headers.append((b"content-length", b"%d" % len(body)))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
