"""The web server: uvicorn, in several processes that share one socket."""

import multiprocessing
import os
import signal
import socket

import uvicorn
from uvicorn.supervisors import Multiprocess

# A proxy must be the one to close an idle connection, or it may send a request just as the site
# closes it and answer 502. Caddy keeps one for 120 s.
IDLE_SECONDS = 130


def run_web_server(listener: socket.socket, processes: int) -> None:
    os.environ["PYTHONSAFEPATH"] = "1"  # Its processes import nothing from the current folder.
    config = uvicorn.Config(
        "callbreak_platform.hosting.asgi:application",
        workers=processes,
        loop="uvloop",
        http="httptools",
        ws="none",
        lifespan="off",
        proxy_headers=False,  # The settings say which proxies to believe.
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="error",  # Its warnings are about clients, who could fill the log with them.
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=30,
        callback_notify=_stop_if_orphaned,
        timeout_notify=1,
    )
    Multiprocess(config, [listener]).run()


async def _stop_if_orphaned() -> None:
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)
