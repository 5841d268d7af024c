"""The real web server and its wrappers in a thread, in front of a few views that need no data."""

import asyncio
import hashlib
import socket
import threading
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import uvicorn
from django.http import HttpResponse, StreamingHttpResponse
from django.test import override_settings
from django.urls import path

from callbreak_platform.hosting.asgi import WRAPPERS
from callbreak_platform.hosting.handler import Handler
from callbreak_platform.hosting.webserver import configuration

PIECE = b"x" * 50_000
MIDDLEWARE = [
    "callbreak_platform.middleware.compression.CompressionMiddleware",
    "callbreak_platform.middleware.requests.refuse_unusable_requests",
]


def digest(data):
    return hashlib.sha256(data).hexdigest()


def _slow_to_end(seen):
    yield PIECE
    seen.go_on.wait(30)


def upload(request):
    return HttpResponse(digest(request.read()))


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

    def events(request):
        async def two():
            try:
                yield "data: first\n\n"
                while not seen.go_on.is_set():
                    await asyncio.sleep(0.02)
                yield "data: second\n\n"
                await asyncio.Event().wait()
            finally:
                seen.ended.append("events")

        return StreamingHttpResponse(two(), content_type="text/event-stream")

    views = (page, held, download, sized, events, upload)
    return [path(f"api/{view.__name__}", view) for view in views]


@contextmanager
def toy_site(wrappers=WRAPPERS):
    site = SimpleNamespace(threads=[], held=[], made=0, ended=[], go_on=threading.Event())
    urls = type("Urls", (), {"urlpatterns": _views(site)})
    with (
        override_settings(ROOT_URLCONF=urls, MIDDLEWARE=MIDDLEWARE),
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        application = site.handler = Handler()
        for wrap in reversed(wrappers):
            application = wrap(application)
        site.application, site.port = application, listener.getsockname()[1]
        site.url = f"http://127.0.0.1:{site.port}/api/"
        site.server = uvicorn.Server(configuration(application, 1))
        thread = threading.Thread(target=site.server.run, args=([listener.dup()],))
        thread.start()
        try:
            yield site
        finally:
            site.go_on.set()
            site.server.should_exit = True
            thread.join()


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
