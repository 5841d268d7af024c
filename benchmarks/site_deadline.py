"""How many uploads count that arrive just before a deadline: python -m benchmarks.site_deadline"""

import argparse
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import httpx

from tests.live_site import Api, LiveSite, wait_for
from tests.uploads import FIRST_LEGAL

UPLOADS, READERS = 60, 20
SECONDS_BEFORE = 2
MAKE_PEOPLE = f"""
from callbreak_platform.accounts.actions import add_user
from callbreak_platform.accounts.tokens import issue_token
for number in range({UPLOADS} + 1):
    print(issue_token(add_user(f"person{{number}}", staff=number == 0)))
"""


def all_but_the_last_byte(author: Api, name: str) -> tuple[socket.socket, bytes]:
    file = {"file": ("bot.py", FIRST_LEGAL)}
    request = author.build_request("POST", "bots/", data={"name": name}, files=file)
    headers = "".join(f"{key}: {value}\r\n" for key, value in request.headers.items())
    whole = f"POST {request.url.path} HTTP/1.1\r\n{headers}\r\n".encode() + request.read()
    connection = socket.create_connection((request.url.host, request.url.port), timeout=120)
    connection.sendall(whole[:-1])
    return connection, whole[-1:]


def rush(site: LiveSite, tokens: list[str]) -> None:
    organiser, *authors = map(site.api, tokens)
    wait_for(lambda: httpx.get(f"{site.url}/healthz", trust_env=False).is_success)
    sending = [all_but_the_last_byte(each, f"bot {n}") for n, each in enumerate(authors)]
    deadline = time.time() + 6
    when = datetime.fromtimestamp(deadline, UTC).isoformat()
    season = organiser.tell("seasons/", {"name": "Rush", "deadline": when})["id"]
    answered: list[float] = []

    def read(reader: Api) -> None:
        while len(answered) < UPLOADS:
            reader.get("matches/")

    def wait_for_answer(connection: socket.socket) -> bool:
        with connection:
            try:
                return connection.recv(12).endswith(b"201")
            finally:
                answered.append(time.time())

    with ThreadPoolExecutor(READERS + UPLOADS) as threads:
        threads.map(read, authors[:READERS])
        time.sleep(deadline - SECONDS_BEFORE - time.time())
        for connection, last_byte in sending:
            connection.sendall(last_byte)
        stored = sum(threads.map(wait_for_answer, [connection for connection, _ in sending]))
    organiser.tell(f"seasons/{season}/enter-all/")
    late, longest = sum(each > deadline for each in answered), max(answered) - deadline
    print(f"Stored: {stored} of {UPLOADS}")
    print(f"Answered after the deadline: {late}, the last by {longest:.1f} s")
    print(f"In time for the season: {organiser.json(f'seasons/{season}/entries/')['count']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    here = Path(__file__).parents[1]
    parser.add_argument("checkout", nargs="?", type=Path, default=here, help="with its own .venv")
    checkout = parser.parse_args().checkout
    python = checkout / ".venv/bin/python"
    with (
        tempfile.TemporaryDirectory() as folder,
        LiveSite(Path(folder), [python.with_name("callbreak")]) as site,
    ):
        site.start("--workers", "2")
        shell = LiveSite(site.folder, [python, checkout / "manage.py"])
        rush(site, shell.run("shell", "--no-imports", "-c", MAKE_PEOPLE).stdout.split())


if __name__ == "__main__":
    main()
