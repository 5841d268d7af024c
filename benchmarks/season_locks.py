"""How long large seasons hold SQLite's lock: python -m benchmarks.season_locks

Each step's whole time stands beside its longest transaction. Results are made up, not played.
"""

import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

from callbreak_platform.startup import start_django

FIELDS = {"round_robin": 300, "swiss": 2000}


def timed(what: str, step: Callable[[], object]) -> None:
    from django.db import connection

    began, held = [], []
    commit = connection.commit

    def note_begin(execute, sql, *rest):
        if sql.startswith("BEGIN"):
            began.append((time.monotonic(), time.process_time()))
        return execute(sql, *rest)

    def note_commit() -> None:
        commit()
        held.append((time.monotonic() - began[-1][0], time.process_time() - began[-1][1]))

    start, processor = time.monotonic(), time.process_time()
    with connection.execute_wrapper(note_begin), patch.object(connection, "commit", note_commit):
        step()
    print(
        f"{what}: {time.monotonic() - start:.2f} s ({time.process_time() - processor:.2f} s of "
        f"processor), longest lock {max(held)[0]:.2f} s ({max(held)[1]:.2f} s of processor)"
    )


def measure(name: str, count: int) -> None:
    from django.db.models import F

    from callbreak_platform.accounts.models import Team
    from callbreak_platform.bots.models import Bot, Version
    from callbreak_platform.matches.models import MatchSet, Seat
    from callbreak_platform.seasons.models import Entry, EntryCheck, Season
    from callbreak_platform.seasons.planning import open_season
    from callbreak_platform.seasons.rounds import advance
    from callbreak_platform.seasons.starting import start

    season = open_season(None, Season(format=name), name=name)
    names = [f"{name}{number}" for number in range(count)]
    teams = Team.objects.bulk_create(Team(name=each, key=each) for each in names)
    bots = Bot.objects.bulk_create(Bot(team=team, name=team.name, key=team.key) for team in teams)
    versions = Version.objects.bulk_create(
        Version(bot=bot, number=1, language="python", status="passed") for bot in bots
    )
    Entry.objects.bulk_create(Entry(season=season, bot=bot) for bot in bots)
    conditions = {"stored_rules": season.stored_rules, "stored_limits": season.stored_limits}
    sets = MatchSet.objects.bulk_create(MatchSet(kind="trial", **conditions) for _ in bots)
    EntryCheck.objects.bulk_create(
        EntryCheck(season=season, version=version, set=each, passed=True)
        for version, each in zip(versions, sets, strict=True)
    )
    timed(f"{name}, {count} entries, start", partial(start, None, season))
    for number in (2, 3):
        Seat.objects.update(counted_total=F("bot") * 7919 % 200)
        MatchSet.objects.update(job=None)
        timed(f"{name}, {count} entries, round {number}", partial(advance, season))
        assert season.season_rounds.count() == number


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CALLBREAK_DATA"] = folder
        start_django()
        from django.core.management import call_command

        from callbreak_platform.hosting.first_start import prepare_site

        call_command("migrate", verbosity=0)
        call_command("createcachetable")
        prepare_site()
        for name, count in FIELDS.items():
            measure(name, count)


if __name__ == "__main__":
    main()
