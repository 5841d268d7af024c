"""Readers and a deadline rush on a site whose ladder is playing: python -m benchmarks.site_rush"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import quantiles

import httpx

from tests.live_site import LiveSite, wait_for
from tests.services import Postgres

READERS, UPLOADS, MOST_READS = 50, 200, 400
PAGES = ("/", "/leaderboard/", "/matches/", "/matches/1/story.json", "/bots/1/", "/seasons/1/")
PAGES += ("/api/v1/leaderboard/", "/api/v1/matches/")
MAKE_AUTHORS = f"""
from callbreak_platform.accounts.actions import add_user
from callbreak_platform.accounts.tokens import issue_token
for number in range({UPLOADS}):
    print(issue_token(add_user(f"author{{number}}")))
"""


def rush(site: LiveSite) -> None:
    manage = [sys.executable, Path(__file__).parents[1] / "manage.py"]
    shell = LiveSite(site.folder, manage, **site.environment)
    authors = map(site.api, shell.run("shell", "--no-imports", "-c", MAKE_AUTHORS).stdout.split())
    wait_for(lambda: site.api().json("seasons/1/")["status"] == "finished")
    reads: list[httpx.Response] = []
    done = False

    def read(reader: int) -> None:
        with httpx.Client(base_url=site.url, timeout=120, trust_env=False) as browser:
            for page in random.Random(reader).choices(PAGES, k=MOST_READS):
                if not done:
                    reads.append(browser.get(page))

    with ThreadPoolExecutor(READERS) as readers, ThreadPoolExecutor(UPLOADS) as uploaders:
        numbered = list(enumerate(authors))
        start, reading = time.monotonic(), readers.map(read, range(READERS))
        uploads = list(uploaders.map(lambda each: each[1].post_bot(f"bot {each[0]}"), numbered))
        wait_for(lambda: not site.api().json("bots/", status="pending")["count"], 900)
        wait_for(lambda: site.api().json("leaderboard/", search="bot ")["count"], 300)
        done, seconds = True, time.monotonic() - start
        list(reading)

    for what, answers in (("Reads", reads), ("Uploads", uploads)):
        cuts = quantiles([each.elapsed.total_seconds() for each in answers], n=20)
        statuses = dict(Counter(each.status_code for each in answers))
        print(f"{what}: {statuses}; median {cuts[9]:.2f} s, 95th percentile {cuts[18]:.2f} s")
    verdicts = Counter(row["status"] for row in site.api().rows("bots/", search="bot "))
    print(
        f"After {seconds:.0f} s the uploads were {dict(verdicts)}, and the ladder was rating them."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    with ExitStack() as stack:
        database = {}
        if parser.parse_args().postgres:
            database["CALLBREAK_DATABASE_URL"] = stack.enter_context(Postgres()).url
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        rush(stack.enter_context(LiveSite(folder, **database)).start("--workers", "2"))


if __name__ == "__main__":
    main()
