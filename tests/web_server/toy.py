"""The real web server and its wrappers in a thread, in front of a few views that need no data."""

import asyncio
import hashlib
import select
import socket
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

from django.http import HttpResponse, StreamingHttpResponse
from django.test import override_settings
from django.urls import path
from granian.server.embed import Server

from callbreak_platform.hosting import address
from callbreak_platform.hosting.asgi import WRAPPERS
from callbreak_platform.hosting.threads import DjangoOnThreads
from callbreak_platform.hosting.webserver import server_options
from callbreak_platform.middleware.streams import Streams
from callbreak_platform.web.asgi import TRY_AGAIN
from tests.live_site import wait_for

PIECE = b"x" * 50_000
OWN_LOGGING = {"handlers": {}, "loggers": {}}
MIDDLEWARE = [
    "callbreak_platform.middleware.compression.CompressionMiddleware",
    "callbreak_platform.middleware.unusable_requests.refuse_unusable_requests",
]


def digest(data):
    return hashlib.sha256(data).hexdigest()


def _slow_to_end(seen):
    yield PIECE
    seen.go_on.wait(30)


def upload(request):
    return HttpResponse(digest(request.read()))


def sender(request):
    return HttpResponse(request.headers["X-Forwarded-For"])


def broken(request):
    def pieces():
        yield b"last words"
        raise ValueError("It breaks off.")

    return StreamingHttpResponse(pieces())


def _views(seen):
    def page(request):
        seen.threads.append(threading.current_thread())
        return HttpResponse("a page")

    def held(request):
        seen.held.append(request)
        seen.go_on.wait(30)
        return HttpResponse("let go")

    def download(request):
        def pieces():
            try:
                for _ in range(400):
                    seen.made += len(PIECE)
                    yield PIECE
            finally:
                seen.ended.append("download")

        return StreamingHttpResponse(pieces())

    def sized(request):
        return StreamingHttpResponse(_slow_to_end(seen), headers={"Content-Length": len(PIECE)})

    def early(request):
        seen.held.append(request)
        if not seen.go_on.is_set():
            request.META[TRY_AGAIN] = True
            return HttpResponse(status=409)
        return upload(request)

    views = (page, held, download, sized, early, upload, sender, broken)
    return [path(f"api/{view.__name__}", view) for view in views]


@contextmanager
def serving(application):
    """Gives the port. The options are the site's own, but it runs in a thread."""
    with address.reserve("127.0.0.1", 0) as reserved, asyncio.Runner() as runner:
        port, loop = reserved.getsockname()[1], runner.get_loop()
        server = Server(application, port=port, log_dictconfig=OWN_LOGGING, **server_options())
        thread = threading.Thread(target=loop.run_until_complete, args=[server.serve()])
        thread.start()
        try:
            wait_for(lambda: address.is_served(reserved), 20)
            yield port
        finally:
            server.workers_kill_timeout = 0.2  # A test may have left a connection open.
            loop.call_soon_threadsafe(server.stop)
            thread.join()


@contextmanager
def toy_site(wrappers=WRAPPERS):
    site = SimpleNamespace(threads=[], held=[], made=0, ended=[], go_on=threading.Event())
    site.revisions = {"1": "first"}
    urls = type("Urls", (), {"urlpatterns": _views(site)})
    with override_settings(ROOT_URLCONF=urls, MIDDLEWARE=MIDDLEWARE):
        site.application = site.django = DjangoOnThreads()
        for wrap in reversed(wrappers):
            kinds = [{"toy": lambda _: dict(site.revisions)}] if wrap is Streams else []
            site.application = wrap(site.application, *kinds)
        with serving(site.application) as site.port:
            site.url = f"http://127.0.0.1:{site.port}/api/"
            try:
                yield site
            finally:
                site.go_on.set()


def connect(port, first=b""):
    client = socket.create_connection(("127.0.0.1", port), timeout=10)
    client.sendall(first)
    return client


def get(view):
    return f"GET /api/{view} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def post(length, *headers, target="/api/upload"):
    lines = [f"POST {target} HTTP/1.1", "Host: localhost", f"Content-Length: {length}", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def until_closed(client):
    """All that the server says. It is an error if it keeps the connection for 10 s."""
    said = b""
    with client, suppress(ConnectionResetError):
        while piece := client.recv(1 << 20):
            said += piece
    return said


def drip(client, byte):
    """Sends slowly until the server answers or closes the connection."""
    with suppress(ConnectionError):
        for _ in range(200):
            if select.select([client], [], [], 0.05)[0]:
                break
            client.sendall(byte)
        else:
            raise AssertionError("The server was still listening after 10 s.")
    return until_closed(client)
