"""The parts of a site that runs on several machines, each started by a command of its own."""

import multiprocessing
import os
import socket
import threading
import time
from concurrent.futures import ProcessPoolExecutor

from callbreak_arena.errors import InputError
from callbreak_platform.hosting import address
from callbreak_platform.hosting.parts import end_with_parent, keep_running, table_host
from callbreak_platform.hosting.readiness import migrate, wait_until_ready
from callbreak_platform.jobs.workers import live_workers
from callbreak_platform.work.health import scheduler_is_alive
from callbreak_platform.work.scheduler import run_scheduler
from callbreak_platform.work.worker import run_worker


def web(host: str, port: int, processes: int, say: address.Say) -> None:
    from callbreak_platform.hosting.webserver import run_web_server

    _require("CALLBREAK_REDIS_URL", "CALLBREAK_SECRET_KEY")
    listener = address.reserve(host, port)
    # Apart, or the web processes would inherit its open connections to S3, and mix their answers.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork"), end_with_parent) as apart:
        apart.submit(migrate).result()
    lines: list[str] = []
    address.announce(listener, lines.append)

    def say_once_served() -> None:
        while not address.is_served(listener):
            time.sleep(0.1)
        say("\n".join(lines))

    threading.Thread(target=say_once_served, daemon=True).start()
    host, port = listener.getsockname()[:2]
    run_web_server(host, port, processes)


def worker(slots: int) -> None:
    _require("CALLBREAK_REDIS_URL")
    wait_until_ready()
    name = f"worker-{os.getpid()}@{socket.gethostname()}"
    threading.Thread(target=keep_running, args=[table_host(name)], daemon=True).start()
    run_worker(name, slots)


def scheduler() -> None:
    _require("CALLBREAK_REDIS_URL")
    wait_until_ready()
    run_scheduler()


def is_alive(part: str) -> bool:
    """Whether a worker on this machine, or any scheduler, has reported lately."""
    if part == "worker":
        return live_workers().filter(name__endswith=f"@{socket.gethostname()}").exists()
    return scheduler_is_alive()


def _require(*variables: str) -> None:
    if missing := [name for name in variables if not os.environ.get(name)]:
        raise InputError(
            f"Set {' and '.join(missing)}, to the same on every machine. On one machine, "
            "`callbreak serve` needs no settings."
        )
