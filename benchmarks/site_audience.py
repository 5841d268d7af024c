"""A final's audience: python -m benchmarks.site_audience --before CHECKOUT

Two sites with the same data take turns: this code, and the checkout of an earlier release. Then
1,000 pages listen to a season on this code's site while a round is revealed.
"""

import argparse
import asyncio
import gzip
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from tests.live_site import LiveSite, wait_for
from tests.services import Redis, free_port

READERS, OPEN_PAGES, TURNS = 50, 1000, 2
PAGES = {
    "Front page": ["/"],
    "Leaderboard": ["/leaderboard/"],
    "Standings": ["/seasons/1/"],
    "Match and story": ["/matches/1/", "/matches/1/story.json"],
}
# The exhibition gets 60 more entries, and its last round is held back again.
FURNISH = """
from django.test import Client
season = Season.objects.get()
for number in range(60):
    bot = Bot.objects.create(team=Team.objects.get(is_house=True), name=f"b{number}", key=number)
    version = Version.objects.create(bot=bot, number=1, language="python", status="passed")
    Entry.objects.create(season=season, bot=bot, version=version)
Season.objects.update(status="running", ended_at=None)
Round.objects.filter(number=Round.objects.latest("number").number).update(private=True, shown=False)
browser = Client()
browser.force_login(User.objects.get(username="reader"))
print(browser.cookies["sessionid"].value)
"""

Link = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def ask(link: Link, path: str, headers: str = "") -> bytes:
    """A bare client, because a full one would cost more than the site that it measures."""
    reader, writer = link
    common = "Host: localhost\r\nAccept-Encoding: gzip\r\n"
    writer.write(f"GET {path} HTTP/1.1\r\n{common}{headers}\r\n".encode())
    head = await reader.readuntil(b"\r\n\r\n")
    assert head.startswith(b"HTTP/1.1 200"), head
    length = re.search(rb"(?i)content-length: (\d+)", head)
    return await reader.readexactly(int(length[1])) if length else b""


async def connect(port: int) -> Link:
    return await asyncio.open_connection("127.0.0.1", port)


async def reads_a_second(port: int, paths: list[str], headers: str, seconds: float) -> float:
    async def read() -> int:
        link, count = await connect(port), 0
        while time.monotonic() < start + seconds:
            for path in paths:
                await ask(link, path, headers)
            count += 1
        link[1].close()
        return count

    start = time.monotonic()
    return sum(await asyncio.gather(*(read() for _ in range(READERS)))) / (time.monotonic() - start)


async def compare(ports: dict[str, int], cookie: str, seconds: float) -> None:
    for who, headers in (("visitors", ""), ("signed in", cookie)):
        for name, paths in PAGES.items():
            rates: Counter[str] = Counter()
            for _ in range(TURNS):
                for side, port in ports.items():
                    rates[side] += await reads_a_second(port, paths, headers, seconds) / TURNS
            before, now = rates["before"], rates["now"]
            print(f"{name}, {who}: {before:.0f} to {now:.0f} a second, {now / before:.1f} times")


async def reveal(port: int, cookie: str, token: str) -> None:
    async def next_revision(stream: Link) -> str:
        await stream[0].readuntil(b"data: ")
        return (await stream[0].readline()).decode().strip()

    async def update(stream: Link) -> tuple[float, bytes]:
        headers = (
            f"After-Change: {await next_revision(stream)}\r\nPublic-Copy: 1\r\nHX-Request: true"
        )
        link = await connect(port)
        page = await ask(link, "/seasons/1/", f"{cookie}{headers}\r\n")
        link[1].close()
        return time.monotonic(), page

    streams = [await connect(port) for _ in range(OPEN_PAGES)]
    for stream in streams:
        await ask(stream, "/events/season/1")
        await next_revision(stream)
    updates = asyncio.gather(*map(update, streams))
    organiser, start = await connect(port), time.monotonic()
    organiser[1].write(
        "POST /api/v1/seasons/1/reveal/ HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Token {token}\r\nContent-Length: 0\r\n\r\n".encode()
    )
    done = await asyncio.wait_for(updates, 60)
    assert all(b"Champion" in gzip.decompress(page) for _, page in done)
    waits = [at - start for at, _ in done]
    print(
        f"{OPEN_PAGES} pages had the reveal: median {median(waits):.2f} s, last {max(waits):.2f} s"
    )
    for _, writer in (*streams, organiser):
        writer.close()


def manage(site: LiveSite, checkout: Path, *arguments: str) -> str:
    command = [sys.executable, checkout / "manage.py", *arguments]
    return subprocess.check_output(command, env=site.environment, text=True)


def serve_pages(stack: ExitStack, site: LiveSite) -> int:
    """With no worker, whose matches would take the processor."""
    port = free_port()
    command = [*site.callbreak, "web", "--host", "127.0.0.1", "--port", str(port)]
    web = stack.enter_context(subprocess.Popen(command, env=site.environment, cwd=site.folder))
    stack.callback(web.terminate)

    def answers() -> bool:
        assert web.poll() is None
        try:
            return bool(asyncio.run(reads_a_second(port, ["/"], "", 0.5)))
        except OSError:
            return False

    wait_for(answers)
    return port


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", type=Path, required=True)
    parser.add_argument("--seconds", type=float, default=3, help="of each turn")
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    packages = [str(options.before / each) for each in ("arena", "cli", "platform", "sandbox")]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shared = {
            "CALLBREAK_REDIS_URL": stack.enter_context(Redis()).url,
            "CALLBREAK_SECRET_KEY": os.urandom(32).hex(),
        }
        now = LiveSite(folder / "now", **shared)
        with LiveSite(folder / "before", PYTHONPATH=os.pathsep.join(packages), **shared) as before:
            before.start()
            before.add_user("reader")
            token = before.add_user("organiser", "--staff").headers["Authorization"].split()[1]
            wait_for(lambda: before.api().get("seasons/1/").json().get("status") == "finished", 300)
        session = manage(before, options.before, "shell", "-c", FURNISH).split()[-1]
        shutil.copytree(before.folder / "data", now.folder / "data")
        manage(now, Path(__file__).parents[1], "migrate")
        ports = {"before": serve_pages(stack, before), "now": serve_pages(stack, now)}
        cookie = f"Cookie: sessionid={session}\r\n"
        asyncio.run(compare(ports, cookie, options.seconds))
        asyncio.run(reveal(ports["now"], cookie, token))


if __name__ == "__main__":
    main()
