"""One person repeats each costly action, and another's is timed: python -m benchmarks.site_budget

The site runs on loopback, and believes X-Forwarded-For, so that the two have their own addresses.
"""

import argparse
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx

from tests import costly_actions as do
from tests.live_site import Api, LiveSite, wait_for

Action = Callable[[do.Actor], Callable[[], httpx.Response]]
SEARCH_TABLES = 100

# The action, and whether it needs an account.
ACTIONS: dict[str, tuple[Action, bool]] = {
    "read": (do.read, False),
    "code": (do.try_a_code, False),
    "table": (do.open_table, False),
    "hint": (do.hint, False),
    "search": (do.face_search, False),
    "review": (do.review, False),
    "rival": (do.face_a_rival, True),
    "upload/zeros": (do.upload, True),
    "challenge": (do.challenge, True),
    "upload": (do.upload, True),
    "zeros": (partial(do.upload_zeros, megabytes=200), True),
}


def seconds_for(action: Action, actor: do.Actor, tries: int) -> list[float]:
    times = []
    for _ in range(tries):
        request = action(actor)
        began = time.perf_counter()
        answer = request()
        times.append(time.perf_counter() - began)
        assert answer.status_code <= 400, answer.text
        actor.leave_all()
        time.sleep(0.1)
    return times


@contextmanager
def repeating(action: Action, actors: list[do.Actor]) -> Iterator[Counter[int]]:
    """Each has a connection of its own. It gives the count of the answers, by status."""
    stop, answers = threading.Event(), Counter[int]()

    def repeat(actor: do.Actor) -> None:
        while not stop.is_set():
            with suppress(httpx.HTTPStatusError):
                answers[action(actor)().status_code] += 1
        actor.leave_all()

    with ThreadPoolExecutor(len(actors)) as pool:
        loops = [pool.submit(repeat, actor) for actor in actors]
        try:
            time.sleep(2)
            yield answers
        finally:
            stop.set()
    for loop in loops:
        loop.result()


def move_at_the_next_table(actor: do.Actor) -> Callable[[], httpx.Response]:
    """It never waits for an answer of `house:search`."""
    actor.seats.append(seat := actor.seats.pop(0))
    state = actor.state(seat)
    return lambda: actor.move(seat, state) if state["request"] else httpx.Response(204)


# Where the repeater does something worse than the action that is timed.
REPEATED = {"search": move_at_the_next_table, "upload/zeros": ACTIONS["zeros"][0]}


def has_no_job_waiting(api: Api) -> bool:
    pending = api.rows("bots/", status="pending")
    return not pending and {row["status"] for row in api.rows("matches/")} == {"finished"}


def measure(site: LiveSite, accounts: list[Api], name: str, options: argparse.Namespace) -> None:
    action, needs_account = ACTIONS[name]
    bots = [api.rows("bots/", search=f"own{n}")[0]["id"] for n, api in enumerate(accounts)]

    def actor(number: int) -> do.Actor:
        api = site.api()
        api.headers.update(accounts[number].headers if needs_account else {})
        api.headers["X-Forwarded-For"] = f"10.0.{[*ACTIONS].index(name)}.{number + 1}"
        return do.Actor(api, bots[number], bots[1 - number])

    other, greedy = actor(0), [actor(1) for _ in range(options.connections)]
    # A team can have 10 jobs waiting, and 10 s a minute for the checks of its uploads.
    tries = 4 if name in ("upload", "upload/zeros", "challenge", "zeros", "search") else 12
    for api in accounts:
        wait_for(partial(has_no_job_waiting, api))
    seconds_for(action, other, 1)
    alone = statistics.median(seconds_for(action, other, tries))
    if name == "search":
        for number in range(SEARCH_TABLES):
            greedy[number % len(greedy)].sit(["me", *["house:search"] * 3])
    with repeating(REPEATED.get(name, action), greedy) as answers:
        beside = statistics.median(seconds_for(action, other, tries))
    print(
        f"{name:12} alone {alone * 1000:5.0f} ms, beside {beside * 1000:5.0f} ms, "
        f"{beside / alone:4.1f} times. The repeater's answers: {dict(answers)}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actions", nargs="*", default=[*ACTIONS], help=", ".join(ACTIONS))
    parser.add_argument("--connections", type=int, default=4)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        LiveSite(Path(folder), CALLBREAK_PROXIES="1") as site,
    ):
        site.start()
        staff = site.add_user("organiser", "--staff")
        staff.tell("policy/", {"ladder_sets_per_day": 0}, "PATCH")
        accounts = [site.add_user(name) for name in ("asha", "bikram")]
        for number, api in enumerate(accounts):
            api.upload(f"own{number}")
        wait_for(lambda: staff.json("seasons/1/")["status"] == "finished", 300)
        for name in options.actions:
            measure(site, accounts, name, options)


if __name__ == "__main__":
    main()
