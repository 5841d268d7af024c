"""What greedy accounts cost everyone else: python -m benchmarks.fair_shares

Each case has a site of its own with two slots, and all run at the same time. The honest bots sleep
in place of thinking, so that the sites compete for slots and not for this machine's cores.
"""

import argparse
import re
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path

import httpx

from tests.live_site import Api, LiveSite, wait_for
from tests.uploads import FIRST_LEGAL

# It stays inside the documented limits on waiting, and its low calls bring redeals.
SLEEPER = b"""\
import json, sys, time
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        time.sleep(29)
        print('{"ready": true}', flush=True)
    elif request["type"] == "call":
        time.sleep(4.2)
        print('{"call": 1}', flush=True)
    elif request["type"] == "play":
        print(json.dumps({"card": request["legal"][0]}), flush=True)
"""
ENDLESS_BUILD = b'#include "/dev/stdout"\nint main(void) { return 0; }\n'
PASSWORD = "spades are trump"
HONEST_TEAMS = 8
NAMES = map("greedy {}".format, count())


@contextmanager
def doing_their_worst(accounts: list[Api]) -> Iterator[None]:
    """Each keeps its part of the queue full of sleepers, endless builds and challenges."""
    done = threading.Event()

    def keep_on() -> None:
        while True:
            for api in accounts:
                own = api.rows("bots/", team=api.json("me/")["team"]["id"], status="active")
                if own:
                    rivals = [bot["id"] for bot in own[1:4]]
                    api.post("challenges/", json={"bot": own[0]["id"], "opponents": rivals})
                while api.post_bot(next(NAMES), SLEEPER).is_success:
                    api.post_bot(next(NAMES), ENDLESS_BUILD, "bot.c")
            if done.wait(15):
                return

    thread = threading.Thread(target=keep_on)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def season_seconds(organiser: Api, bots: list[int], rounds: int) -> float:
    settings = {"name": "Swiss", "rounds": rounds, "sets_per_table": 5}
    path = f"seasons/{organiser.tell('seasons/', settings)['id']}/"
    for bot in bots:
        organiser.tell(f"{path}entries/", {"bot": bot})
    organiser.tell(f"{path}start/")
    while (season := organiser.json(path))["status"] != "finished":
        time.sleep(2)
    start, end = (datetime.fromisoformat(season[key]) for key in ("started_at", "ended_at"))
    return (end - start).total_seconds()


def ladder_sets(organiser: Api, bots: list[int], seconds: float) -> float:
    """How many sets these bots are rated in, in that time."""

    def so_far() -> float:
        rows = organiser.rows("leaderboard/")
        return sum(row["matches"] for row in rows if row["bot"]["id"] in bots) / 4

    before = so_far()
    time.sleep(seconds)
    return so_far() - before


def measure(site: LiveSite, greedy: int, what: str, options: argparse.Namespace) -> float:
    organiser = site.start("--workers", "2").add_user("organiser", "--staff")
    organiser.tell("policy/", {"ladder_sets_per_day": 0}, "PATCH")
    honest = f"import time; time.sleep({options.think})\n".encode() + FIRST_LEGAL
    bots = [sign_up(site, f"team{n}").upload(f"bot {n}", honest)["id"] for n in range(HONEST_TEAMS)]
    accounts = [sign_up(site, f"greedy{n}") for n in range(greedy)]
    if accounts:
        accounts[0].upload("sleeper", SLEEPER)
    wait_for(lambda: organiser.json("seasons/1/")["status"] == "finished")
    options.all_ready.wait()
    organiser.tell(
        "policy/", {"ladder_sets_per_day": 20_000 if greedy or what == "ladder" else 0}, "PATCH"
    )
    with doing_their_worst(accounts):
        if what == "ladder":
            return ladder_sets(organiser, bots, options.ladder_seconds)
        time.sleep(20)  # By now they hold every slot.
        return season_seconds(organiser, bots, options.rounds)


def sign_up(site: LiveSite, name: str) -> Api:
    """Through the pages, which is quicker than a command for each."""
    with httpx.Client(
        base_url=site.url, follow_redirects=True, trust_env=False, timeout=60
    ) as browser:

        def send(path: str, **fields: str) -> str:
            token = browser.cookies["csrftoken"]
            return browser.post(path, data=fields, headers={"X-CSRFToken": token}).text

        browser.get("/accounts/signup/")
        send("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)
        return site.api(re.findall(r'id="new-token">(\w+)', send("/account/tokens/"))[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["season", "ladder"])
    parser.add_argument("--think", type=float, default=2, help="an honest bot's seconds a match")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--ladder-seconds", type=int, default=300)
    options = parser.parse_args()
    cases = [0, 1, 20] if options.what == "season" else [0, 1]
    options.all_ready = threading.Barrier(len(cases), timeout=900)

    def run(greedy: int) -> float:
        with tempfile.TemporaryDirectory() as scratch, LiveSite(Path(scratch)) as site:
            return measure(site, greedy, options.what, options)

    with ThreadPoolExecutor(len(cases)) as pool:
        figures = list(pool.map(run, cases))
    unit = "s for the season" if options.what == "season" else "ladder sets for the others"
    for greedy, figure in zip(cases, figures, strict=True):
        print(f"{greedy} greedy accounts: {figure:.0f} {unit}, {figure / figures[0]:.2f} times")


if __name__ == "__main__":
    main()
