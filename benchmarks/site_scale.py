"""A small and a large site on one PostgreSQL server: python -m benchmarks.site_scale

The two take turns, so that whatever else the machine does weighs on both alike.
With `--system points`, their ladders are rated in points.
With `--every-page`, it opens every page and list, on a site and on one ten times larger.
"""

import os
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import click

from callbreak_arena.ladder.systems import DEFAULT_SYSTEM, SYSTEMS
from callbreak_platform.startup import start_django
from tests.processes import children
from tests.services import Postgres

SIZES = {"small": (100, 2_500), "large": (1_000, 250_000)}  # Bots, and sets of four matches.
TENFOLD = {"small": (200, 1_000), "large": (2_000, 10_000)}
PAGES = {
    "The leaderboard": "/leaderboard/",
    "A bot's page": "/bots/{bot}/",
    "The match list": "/matches/",
    "A bot's matches": "/matches/?bot={bot}",
    "The front page": "/",
}
FIRST_UPDATE = "Processor time to read all sets and rate them"
UPDATE = "Processor time to update the ratings"
TURNS, REPEATS = 4, 15


def database_seconds(postgres: Postgres) -> float:
    """The processor time so far of all of the server's processes."""
    stats = (Path(f"/proc/{pid}/schedstat") for pid in children(postgres.process.pid))
    return sum(int(stat.read_text().split()[0]) for stat in stats) / 1e9


def set_column_defaults() -> None:
    """Gives the database the models' defaults, so that the SQL need not name every column."""
    from django.apps import apps
    from django.db import connection

    with connection.schema_editor() as editor:
        for model in apps.get_models():
            for field in model._meta.concrete_fields:
                default = editor.effective_default(field)
                if default is not None and model._meta.managed and not field.primary_key:
                    column = f'"{model._meta.db_table}" ALTER "{field.column}"'
                    editor.execute(f"ALTER TABLE {column} SET DEFAULT %s", [default])


def fill(bots: int, sets: int, every_page: bool) -> None:
    from django.db import connection, transaction

    from benchmarks.site_pages import add_people_and_seasons

    set_column_defaults()
    sql = Path(__file__).with_suffix(".sql").read_text()
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # No checks of keys.
        cursor.execute(sql.replace(":bots", str(bots)).replace(":sets", str(sets)))
    if every_page:
        add_people_and_seasons(bots)
    connection.cursor().execute("VACUUM ANALYZE")
    connection.cursor().execute("CHECKPOINT")


def measure(postgres: Postgres, system: str, every_page: bool) -> None:
    from django.core.management import call_command
    from django.db import connection, transaction
    from django.test import Client

    from benchmarks.site_pages import measure_pages
    from callbreak_arena.protocol.limits import Limits
    from callbreak_arena.referee.bots import house_bot
    from callbreak_arena.referee.play import play_set
    from callbreak_arena.rules import Rules
    from callbreak_platform.bots.house import table_fillers
    from callbreak_platform.bots.models import Version
    from callbreak_platform.hosting.first_start import prepare_site
    from callbreak_platform.jobs import queue
    from callbreak_platform.ladder.counting import count_set, rebuild_outdated
    from callbreak_platform.ladder.models import Ladder, LadderSet
    from callbreak_platform.matches.actions import LADDER_SET, seat_set
    from callbreak_platform.matches.models import MatchSet
    from callbreak_platform.matches.results import recording

    played = play_set([house_bot("steady")] * 4, Rules(), Limits(), "seed")
    times: dict[tuple[str, str], list[float]] = defaultdict(list)

    @contextmanager
    def timing(what: str, size: str, clock: Callable[[], float] = time.monotonic) -> Iterator[None]:
        start = clock()
        yield
        times[what, size].append(1000 * (clock() - start))

    def use(size: str) -> None:
        connection.close()
        connection.settings_dict["NAME"] = size

    def one_set(size: str, table: list[Version]) -> None:
        with transaction.atomic():
            ladder = Ladder.current()
            LadderSet.objects.create(set=seat_set(LADDER_SET, table, ladder), ladder=ladder)
        job = queue.claim_next("benchmark", ["python", "sandbox=namespaces"])
        match_set = MatchSet.objects.get(job=job)
        entrants = list(match_set.entrants.select_related("version__bot"))
        with timing("Taking in a result", size), recording(job, match_set, entrants, played):
            count_set(match_set, entrants)

    for size, (bots, sets) in (TENFOLD if every_page else SIZES).items():
        connection.cursor().execute(f"CREATE DATABASE {size}")
        use(size)
        call_command("migrate", verbosity=0)
        prepare_site()
        Ladder.objects.update(system=system)
        one_set("setting up", table_fillers())
        fill(bots, sets, every_page)
        with timing(FIRST_UPDATE, size, time.process_time):
            rebuild_outdated()

    if every_page:
        measure_pages(list(TENFOLD), use, lambda: time.process_time() + database_seconds(postgres))
        return

    rng, browser = random.Random(0), Client(headers={"host": "localhost"})
    for size in [*SIZES] * TURNS:
        use(size)
        for _ in range(REPEATS):
            ids = rng.sample(range(100, 100 + SIZES[size][0]), 4)
            for what, page in PAGES.items():
                with timing(what, size):
                    assert browser.get(page.format(bot=ids[0])).status_code == 200
            table = list(Version.objects.filter(pk__in=ids))
            with timing("Database time for a set", size, lambda: database_seconds(postgres)):
                one_set(size, table)
        with timing(UPDATE, size, time.process_time):
            rebuild_outdated()
        while (
            SYSTEMS[system].apply_set is None and Ladder.current().fitted < Ladder.current().counted
        ):
            times[UPDATE, size].pop()  # It was still pausing after the last one.
            time.sleep(1)
            with timing(UPDATE, size, time.process_time):
                rebuild_outdated()
    report(times, system)


def report(times: dict[tuple[str, str], list[float]], system: str) -> None:
    updates = [] if SYSTEMS[system].apply_set else [FIRST_UPDATE, UPDATE]
    for what in [*PAGES, "Taking in a result", "Database time for a set", *updates]:
        small, large = (median(times[what, size]) for size in SIZES)
        print(f"{what}: {small:.1f} ms small, {large:.1f} ms large, {large / small:.2f} times")


@click.command()
@click.option("--system", type=click.Choice(list(SYSTEMS)), default=DEFAULT_SYSTEM.name)
@click.option("--every-page", is_flag=True)
def main(system: str, every_page: bool) -> None:
    with Postgres("-c", "max_wal_size=4GB") as postgres, tempfile.TemporaryDirectory() as folder:
        os.environ.update(CALLBREAK_DATA=folder, CALLBREAK_DATABASE_URL=postgres.url)
        start_django()
        measure(postgres, system, every_page)


if __name__ == "__main__":
    main()
