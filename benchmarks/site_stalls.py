"""Pages beside stalled connections of each kind: python -m benchmarks.site_stalls"""

import argparse
import random
import resource
import select
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from pathlib import Path
from statistics import mean, median

import httpx

from tests.live_site import LiveSite, wait_for
from tests.processes import descendants
from tests.services import free_port
from tests.uploads import FIRST_LEGAL, zipped

PAGES = ("/", "/leaderboard/", "/matches/", "/bots/1/", "/seasons/1/", "/api/v1/matches/")
HOST = "HTTP/1.1\r\nHost: localhost\r\n"


def furnish(site: LiveSite) -> dict[str, bytes]:
    """Plays a season and uploads 20 MB. Returns what each kind of stalled client sends."""
    author = site.start().add_user("asha")
    files = {"main.py": FIRST_LEGAL, "weights.bin": random.Random(0).randbytes(20 << 20)}
    source = f"/api/v1/bots/{author.upload('large', zipped(files), 'large.zip')['id']}/source/"
    wait_for(lambda: author.json("seasons/1/")["status"] == "finished", 600)
    site.stop()
    token = f"Authorization: {author.headers['Authorization']}\r\n"
    kinds = {
        "idle": "",
        "half a header": f"GET / {HOST}Accept: te",
        "half a body": f"POST /api/v1/bots/ {HOST}Content-Length: 400000\r\n\r\n{'x' * 200_000}",
        "unread source": f"GET {source} {HOST}{token}\r\n",
        "unread season file": f"GET /api/v1/seasons/1/download/ {HOST}\r\n",
    }
    return {kind: sent.encode() for kind, sent in kinds.items()}


@contextmanager
def web_server(site: LiveSite) -> Iterator[tuple[int, int]]:
    """With no worker, whose matches would be most of the noise. Gives its process and its port."""
    port = free_port()
    command = [sys.executable, "-m", "callbreak_platform.hosting", "web", "127.0.0.1", str(port)]
    with subprocess.Popen(command, env=site.environment) as server:
        try:
            wait_for(lambda: answers(port))
            yield server.pid, port
        finally:
            server.terminate()


def answers(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def page_seconds(*ports: int, rounds: int = 8) -> list[float]:
    """For each server, the mean of its pages' medians. They take turns, and so share the noise."""
    times: dict[tuple[int, str], list[float]] = defaultdict(list)
    with httpx.Client(headers={"Connection": "close"}, timeout=60, trust_env=False) as browser:
        for page, port in product(PAGES * rounds, ports):
            answer = browser.get(f"http://127.0.0.1:{port}{page}").raise_for_status()
            times[port, page].append(answer.elapsed.total_seconds())
    return [mean(median(times[port, page]) for page in PAGES) for port in ports]


def total(server: int, figure: str) -> int:
    files = (Path(f"/proc/{pid}/status") for pid in descendants(server))
    lines = (line.split() for file in files for line in file.read_text().splitlines())
    return sum(int(line[1]) for line in lines if line[0] == f"{figure}:")


def is_read_in(database: Path) -> bool:
    with closing(sqlite3.connect(database, timeout=2)) as own:
        own.execute("PRAGMA user_version = 0")  # A write, which a reader would keep in the log.
        return bool(own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])


def still_open(clients: list[socket.socket]) -> int:
    closed = select.poll()
    for client in clients:
        closed.register(client, select.POLLRDHUP)
    return len(clients) - len(closed.poll(0))


@contextmanager
def stalled(port: int, sent: bytes, count: int) -> Iterator[list[socket.socket]]:
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.socket()) for _ in range(count)]
        for client in clients:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(("127.0.0.1", port))
            client.sendall(sent)
        yield clients


def wait_until_quiet(server: int) -> None:
    def ticks() -> int:
        stats = (Path(f"/proc/{pid}/stat").read_text().split() for pid in descendants(server))
        return sum(int(stat[13]) + int(stat[14]) for stat in stats)

    def is_quiet() -> bool:
        before = ticks()
        time.sleep(0.5)
        return ticks() - before < 3

    wait_for(is_quiet, 900)


def measure(site: LiveSite, calm_port: int, kind: str, sent: bytes, count: int) -> None:
    with web_server(site) as (server, port):
        wait_until_quiet(server)
        page_seconds(port, rounds=4)  # Warms it up.
        memory = total(server, "VmRSS")
        with stalled(port, sent, count) as clients:
            calm, arriving = page_seconds(calm_port, port, rounds=3)
            wait_until_quiet(server)
            usual, during = page_seconds(calm_port, port)
            kept = still_open(clients)
            grown, threads = total(server, "VmRSS") - memory, total(server, "Threads")
            reading = is_read_in(site.folder / "data" / "site.sqlite3")
    print(
        f"{kind}: {kept} open; pages take {during / usual:.2f} times their usual "
        f"{usual * 1000:.1f} ms ({arriving / calm:.2f} as the stalls arrive); "
        f"{grown / count:.0f} kB each; {threads} threads; read transaction: {reading}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--connections", type=int, default=1000)
    count = parser.parse_args().connections
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with (
        tempfile.TemporaryDirectory() as folder,
        # The limit on requests would refuse most of the downloads.
        LiveSite(Path(folder), CALLBREAK_API_REQUESTS_A_MINUTE="1000000") as site,
    ):
        kinds = furnish(site)
        with web_server(site) as (_, calm_port):
            page_seconds(calm_port, rounds=4)
            for kind, sent in kinds.items():
                measure(site, calm_port, kind, sent, count)


if __name__ == "__main__":
    main()
