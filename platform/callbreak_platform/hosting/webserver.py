"""The web server: uvicorn, in several processes that share one socket."""

import multiprocessing
import os
import resource
import signal
import socket

import uvicorn
from uvicorn.supervisors import Multiprocess

from callbreak_platform.hosting.connections import Connection
from callbreak_platform.middleware.asgi import App


def run_web_server(listener: socket.socket, processes: int) -> None:
    os.environ["PYTHONSAFEPATH"] = "1"  # Its processes import nothing from the current folder.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))  # It starts at 1,024.
    config = configuration("callbreak_platform.hosting.asgi:start_serving", processes)
    config.factory = True
    Multiprocess(config, [listener]).run()


def configuration(application: App | str, processes: int) -> uvicorn.Config:
    return uvicorn.Config(
        application,
        workers=processes,
        loop="uvloop",
        http=Connection,
        ws="none",
        lifespan="off",
        proxy_headers=False,  # The settings say which proxies to believe.
        server_header=False,
        access_log=False,
        log_config=None,
        log_level="error",  # Its warnings are about clients, who could fill the log with them.
        timeout_graceful_shutdown=3,
        timeout_worker_healthcheck=30,
        callback_notify=_stop_if_orphaned,
        timeout_notify=1,
    )


async def _stop_if_orphaned() -> None:
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)
