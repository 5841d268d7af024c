"""A Swiss season on a real site, beside `callbreak match`: python -m benchmarks.site_throughput

The whole site, with its database and Redis, is confined to the cores that the command gets.
"""

import argparse
import tempfile
import time
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from benchmarks.match_bots import confined_to, match_command, seconds_to_run, write_bot
from tests.live_site import Api, LiveSite, wait_for
from tests.services import Postgres


def upload_entries(api: Api, bot: Path, count: int) -> list[int]:
    api.tell("policy/", {"ladder_sets_per_day": 0, "uploads_per_hour": 10_000}, "PATCH")
    bots = [api.post_bot_in_turn(f"bot {n}", bot.read_bytes()).json()["id"] for n in range(count)]
    wait_for(lambda: not api.rows("bots/", status="pending"), 900)
    # A new site's exhibition must be over too, or it would slow the command that is the yardstick.
    wait_for(lambda: api.json("seasons/1/")["status"] == "finished")
    wait_for(lambda: {row["status"] for row in api.rows("matches/")} == {"finished"})
    return bots


def season_pace(api: Api, bots: list[int], rounds: int) -> float:
    """Matches a second, from the start to the end as the site records them."""
    settings = {"rounds": rounds, "sets_per_table": 1, "entries_per_team": len(bots)}
    path = f"seasons/{api.tell('seasons/', {'name': 'Swiss', **settings})['id']}/"
    for bot in bots:
        api.tell(f"{path}entries/", {"bot": bot})
    matches = api.json(f"{path}forecast/")["matches"]
    api.tell(f"{path}start/")
    while (season := api.json(path))["status"] != "finished":
        time.sleep(2)
    start, end = (datetime.fromisoformat(season[key]) for key in ("started_at", "ended_at"))
    return matches / (end - start).total_seconds()


def measure(folder: Path, cores: int, options: argparse.Namespace) -> float:
    bot = write_bot(folder, "bot.py")
    with confined_to(cores), ExitStack() as stack:
        database = {}
        if options.postgres:
            database["CALLBREAK_DATABASE_URL"] = stack.enter_context(Postgres()).url
        site = stack.enter_context(LiveSite(folder / f"site-{cores}", **database))
        api = site.start("--workers", str(cores)).add_user("organiser", "--staff")
        bots, games = upload_entries(api, bot, options.entries), 100 * cores
        before = seconds_to_run(match_command(bot, games, cores))
        pace = season_pace(api, bots, options.rounds)
        local = 2 * games / (before + seconds_to_run(match_command(bot, games, cores)))
        site.stop()
        (site.folder / "serve.log").unlink()
    print(
        f"On {cores} core(s): the site plays {pace:.1f} matches a second, and `callbreak match` "
        f"{local:.1f}. That is {pace / local:.0%}."
    )
    return pace


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=120)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--postgres", action="store_true", help="instead of SQLite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        one, two = (measure(Path(scratch), cores, options) for cores in (1, 2))
    print(f"Two workers on two cores play {two / one:.2f} times the matches of one on one.")


if __name__ == "__main__":
    main()
