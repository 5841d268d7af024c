"""A server on loopback that hosts the viewer as the site does, under the site's policy."""

import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from callbreak_arena.viewer import STATIC_FOLDER
from tests.browser import PLAIN_HOST

POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'"
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Match</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="/viewer/cards.svg">
<link rel="stylesheet" href="/viewer/theme.css"><link rel="stylesheet" href="/viewer/viewer.css">
<link rel="stylesheet" href="/viewer/page.css">
<script type="module" src="/viewer/viewer.js"></script><main>{}</main></html>"""


@contextmanager
def hosting(body, **documents):
    """Yields the address of a page with that body. Each document is served as JSON at /NAME."""
    answers = {"/": ("text/html", PAGE.format(body))}
    answers |= {f"/{name}": ("application/json", text) for name, text in documents.items()}

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=STATIC_FOLDER)

        def do_GET(self):
            if self.path not in answers:
                super().do_GET()
                return
            kind, text = answers[self.path]
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Security-Policy", POLICY)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *arguments):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://{PLAIN_HOST}:{server.server_port}/"
        finally:
            server.shutdown()
