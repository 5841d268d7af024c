"""Serves a LocalTable on loopback, to the one browser that was given its address.

Any web page can send requests to loopback. So the address holds a secret, a request for another
host's name is refused, and the table's own requests need a header that a foreign page cannot send.
"""

import secrets
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import msgspec

from callbreak_arena.rules import IllegalMoveError
from callbreak_arena.table.local.match import PERSON, LocalTable, TurnPassedError
from callbreak_arena.viewer import STATIC_FOLDER, standalone_page

MAX_BODY_BYTES = 1024

_HTML = "text/html; charset=utf-8"
# Not from `mimetypes`, which on Windows can call a script plain text.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"


class _Move(msgspec.Struct):
    turn: int
    call: Any = None
    card: Any = None


class _Answer(NamedTuple):
    status: int
    body: bytes
    content_type: str = "application/json"
    policy: str = _POLICY


def _json(value: object, status: int = HTTPStatus.OK) -> _Answer:
    return _Answer(status, msgspec.json.encode(value))


def _refusal(status: int, detail: str) -> _Answer:
    return _json({"detail": detail}, status)


_NOT_FOUND = _refusal(HTTPStatus.NOT_FOUND, "Open the address that `callbreak play` printed.")


class TableServer(socketserver.ThreadingTCPServer):
    """Port 0 takes any free one. `address` is the page to open."""

    daemon_threads = True
    # On Windows this would let another program take the same port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, table: LocalTable, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.table = table
        self.key = secrets.token_urlsafe(16)
        self.address = f"http://127.0.0.1:{self.server_address[1]}/{self.key}/"
        folder = STATIC_FOLDER / "viewer"
        self.files = {
            f"static/{path.relative_to(folder).as_posix()}": path
            for path in folder.rglob("*")
            if path.suffix in _TYPES
        }

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser that goes away in the middle of an answer is no news.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: TableServer
    timeout = 10

    def do_GET(self) -> None:
        path = self._own_path()
        self._send(_NOT_FOUND if path is None else self._get(path))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not (length.isdecimal() and len(length) < 9 and int(length) <= MAX_BODY_BYTES):
            detail = f"A request has at most {MAX_BODY_BYTES} bytes."
            self._send(_refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, detail))
            return
        body, path = self.rfile.read(int(length)), self._own_path()
        self._send(_NOT_FOUND if path is None else self._post(path, body))

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is left to the command."""

    def _own_path(self) -> str | None:
        """What follows the secret, or None if the request is not from the table's own page."""
        key, slash, path = self.path.removeprefix("/").partition("/")
        host = self.headers.get("Host", "")
        # Any port, so that the table works through a forwarded one.
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            return None
        if self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return None
        keys = [key, self.headers.get("X-Seat-Key", "")] if path.startswith("table/") else [key]
        right = all(secrets.compare_digest(k.encode(), self.server.key.encode()) for k in keys)
        return path if slash and right else None

    def _get(self, path: str) -> _Answer:
        table = self.server.table
        if not path:
            page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
            return _Answer(HTTPStatus.OK, page.substitute(key=self.server.key).encode(), _HTML)
        if file := self.server.files.get(path):
            return _Answer(HTTPStatus.OK, file.read_bytes(), _TYPES[file.suffix])
        if path == "table/":
            return _json(table.state())
        if path not in ("replay.html", "review.html", "table/replay/"):
            return _NOT_FOUND
        if (replay := table.replay()) is None:
            return _refusal(HTTPStatus.CONFLICT, "The match is not over, so it has no replay yet.")
        if path == "table/replay/":
            return _json(replay)
        reviews = table.reviews(replay) if path == "review.html" else []
        # That page carries its own policy.
        page_bytes = standalone_page(replay, reviews).encode()
        return _Answer(HTTPStatus.OK, page_bytes, _HTML, "frame-ancestors 'none'")

    def _post(self, path: str, body: bytes) -> _Answer:
        table = self.server.table
        if path == "table/again/":
            table.again()
            return _json({"url": f"/{self.server.key}/"})
        if path == "table/review/":
            return _json({"url": f"/{self.server.key}/review.html#round=1&seat={PERSON}"})
        if path == "table/hint/":
            hint = table.hint()
            return _json(hint) if hint else _refusal(HTTPStatus.CONFLICT, "The match is over.")
        return self._move(body) if path == "table/moves/" else _NOT_FOUND

    def _move(self, body: bytes) -> _Answer:
        table = self.server.table
        try:
            move = msgspec.json.decode(body, type=_Move)
        except (ValueError, msgspec.DecodeError, RecursionError):
            return _refusal(HTTPStatus.BAD_REQUEST, 'Send JSON with "turn", and "call" or "card".')
        try:
            table.move(move.turn, move.call, move.card)
        except IllegalMoveError as error:
            return _refusal(HTTPStatus.BAD_REQUEST, str(error))
        except TurnPassedError:
            return _refusal(HTTPStatus.CONFLICT, "That turn has passed.")
        return _json(table.state())

    def _send(self, answer: _Answer) -> None:
        self.send_response(answer.status)
        headers = {
            "Content-Type": answer.content_type,
            "Content-Length": str(len(answer.body)),
            "Content-Security-Policy": answer.policy,
            "Cache-Control": "no-store",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Referrer-Policy": "same-origin",
            "X-Content-Type-Options": "nosniff",
        }
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)
