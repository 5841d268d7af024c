"""From Run to the first card, alone and in a class: python -m benchmarks.site_runs

A press of Run is what the editor sends: the files, a poll until the match has ended, and the two
stories that the viewer draws.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

from callbreak_arena.authoring.starters import starter_files
from tests.live_site import Api, LiveSite, wait_for
from tests.uploads import FIRST_LEGAL

EVERY_SECONDS = 30
STARTER = {name: text.decode() for name, text in starter_files("python").items()}
# It computes for 1.8 s of the 2 s that it has for each deal.
THINKER = b"import time\n" + FIRST_LEGAL.replace(
    b'== "call":\n',
    b'== "call":\n'
    b"        until = time.process_time() + 1.8\n"
    b"        while time.process_time() < until: pass\n",
)
MAKE_PEOPLE = """
from callbreak_platform.accounts.actions import add_user
from callbreak_platform.accounts.tokens import issue_token
for number in range({}):
    print(issue_token(add_user(f"person{{number}}", staff=number == 0)))
"""


def press_run(api: Api) -> float:
    began = time.monotonic()
    run = api.tell("runs/", {"files": STARTER})
    while run["status"] in ("queued", "running"):
        time.sleep(0.15 if time.monotonic() - began < 3 else 0.5)
        run = api.json(f"runs/{run['id']}/")
    assert (run["status"], run["problem"]) == ("finished", None), run["problem"]
    for story in ("story", "private"):
        api.json(f"runs/{run['id']}/{story}/")
    return time.monotonic() - began


def lesson(students: list[Api], presses: int, spread: float) -> list[float]:
    """Each begins at a random moment of the first `spread` seconds."""
    began, rng = time.monotonic(), random.Random(1)

    def work(api: Api, first: float) -> list[float]:
        took = []
        for press in range(presses):
            time.sleep(max(began + first + press * EVERY_SECONDS - time.monotonic(), 0))
            took.append(press_run(api))
        return took

    with ThreadPoolExecutor(len(students)) as pool:
        firsts = [rng.uniform(0, spread) for _ in students]
        return [seconds for each in pool.map(work, students, firsts) for seconds in each]


def report(case: str, seconds: list[float], idle: float) -> None:
    print(
        f"{case}: {len(seconds)} runs, median {median(seconds):.2f} s "
        f"({median(seconds) / idle:.1f} times idle), 95% {quantiles(seconds, n=20)[-1]:.2f} s, "
        f"slowest {max(seconds):.2f} s. The machine's load was {os.getloadavg()[0]:.1f}.",
        flush=True,
    )


def ladder_slots_in_use(organiser: Api) -> int:
    metrics = organiser.get(organiser.base_url.join("/metrics")).text.splitlines()
    running = next(line for line in metrics if 'running{kind="ladder"}' in line)
    return int(float(running.split()[-1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--presses", type=int, default=2, help="of each student")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, LiveSite(Path(folder)) as site:
        site.start("--workers", "2")
        manage = [sys.executable, Path(__file__).parents[1] / "manage.py"]
        shell = LiveSite(site.folder, manage, **site.environment)
        made = shell.run("shell", "--no-imports", "-c", MAKE_PEOPLE.format(options.students + 1))
        organiser, *students = map(site.api, made.stdout.split())
        organiser.tell("policy/", {"ladder_sets_per_day": 0}, "PATCH")
        wait_for(lambda: organiser.json("seasons/1/")["status"] == "finished")
        idle = [press_run(api) for api in students[:20]]
        report("Idle", idle, median(idle))

        organiser.tell("ladders/", {"rules": {"rounds": 1}})  # For short trials.
        with ThreadPoolExecutor() as pool:
            bots = pool.map(lambda n: students[n].upload(f"thinker {n}", THINKER), range(4))
            assert [bot["status"] for bot in bots] == ["active"] * 4
        organiser.tell("ladders/", {"rules": "standard"})
        organiser.tell("policy/", {"ladder_sets_per_day": 20_000}, "PATCH")
        wait_for(lambda: ladder_slots_in_use(organiser) == 2)
        report("A class", lesson(students, options.presses, EVERY_SECONDS), median(idle))
        report("All in one second", lesson(students, 1, 1), median(idle))
        print(f"At the end the ladder had {ladder_slots_in_use(organiser)} of the 2 slots.")


if __name__ == "__main__":
    main()
