"""Every page and list on two sites: python -m benchmarks.site_scale --every-page

It finds the addresses among the site's routes, so a new page is measured too. An organiser opens
them, since nothing that an organiser sees comes from a shared copy. The time is the processor's, in
the site and in the database.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from django.db import connection, transaction
from django.test import Client
from django.utils import timezone

from callbreak_platform.accounts.models import User
from callbreak_platform.branding.models import Announcement
from callbreak_platform.seasons.models import Entry, LogEntry, Round, Season
from tests.platform.test_access import own_routes

ROUNDS, TURNS, REPEATS, TARGET = 3, 2, 3, 1.5
FINISHED, OPEN = 1, 2
# The first of the made-up teams, bots and people has the id 100.
IDS = {"match": 1, "matche": 1, "set": 1, "ladder": 1, "announcement": 1, "season": FINISHED}
# Their answer is a whole file, which grows with what it holds.
LEFT_OUT = re.compile(r"replays/|download/|grades/|sources/|\.csv|schema/|docs/|callback/")
MORE = [
    *(f"/seasons/{OPEN}/{tab}" for tab in ("", "change/")),
    f"/api/v1/seasons/{OPEN}/entries/",
    *(f"/{rows}/?q=1" for rows in ("bots", "teams", "leaderboard", "matches", "organise/people")),
    *(f"/matches/?{query}" for query in ("bot=100", "bot=100&bot=101", "team=100", "season=1")),
    "/api/v1/bots/?search=1",
]


def add_people_and_seasons(bots: int) -> None:
    """A person for each bot, their tables, and a finished and an open season of all the bots."""
    ids, now = range(100, 100 + bots), timezone.now()
    User.objects.bulk_create(
        User(pk=n, username=f"u{n}", key=f"u{n}", team_id=n, is_captain=True, is_staff=n == 100)
        for n in ids
    )
    Announcement.objects.bulk_create(Announcement(title=f"News {n}") for n in ids)
    played = {"status": "finished", "planned_rounds": ROUNDS, "started_at": now, "ended_at": now}
    for pk in (FINISHED, OPEN, *range(3, bots // 2)):
        Season.objects.create(pk=pk, name=f"Season {pk}", sets_per_table=1)
    Season.objects.exclude(pk=OPEN).update(**played)
    for season in (FINISHED, OPEN):
        Entry.objects.bulk_create(
            Entry(season_id=season, bot_id=n, version_id=n if season == FINISHED else None)
            for n in ids
        )
    LogEntry.objects.bulk_create(LogEntry(season_id=FINISHED, kind="changed_rules") for _ in ids)
    for number in range(1, ROUNDS + 1):
        tables = [
            [100 + (first + n + number) % bots for n in range(4)] for first in range(0, bots, 4)
        ]
        Round.objects.create(
            season_id=FINISHED, number=number, tables=tables, private=False, played=True, shown=True
        )
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(Path(__file__).with_suffix(".sql").read_text())


def addresses() -> Iterator[str]:
    def an_id(found: re.Match[str]) -> str:
        return f"{found[1]}/{IDS.get(found[1].removesuffix('s'), 100)}"

    for route, _ in own_routes().values():
        path = re.sub(r"(\w+)/<int:\w+>", an_id, route)
        if "<" not in path and not LEFT_OUT.search(path):
            yield f"/{path}"
    yield from MORE


def measure_pages(sizes: list[str], use: Callable[[str], None], clock: Callable[[], float]) -> None:
    browsers = {size: Client(headers={"host": "localhost"}) for size in sizes}
    for size, browser in browsers.items():
        use(size)
        browser.force_login(User.objects.get(pk=100))
    # The others are buttons, or need something that this site does not have.
    paths = [path for path in addresses() if browser.get(path).status_code == 200]
    times, lengths = defaultdict(list), {}
    for size in sizes * TURNS:
        use(size)
        for path in paths * REPEATS:
            start = clock()
            answer = browsers[size].get(path)
            times[path, size].append(1000 * (clock() - start))
            assert answer.status_code == 200, path
            lengths[path, size] = len(answer.content) // 1000

    rows = [(path, *(median(times[path, size]) for size in sizes)) for path in paths]
    for path, small, large in sorted(rows, key=lambda row: row[2] / row[1]):
        kb = " and ".join(str(lengths[path, size]) for size in sizes)
        print(
            f"{path}: {small:.1f} ms small, {large:.1f} large, {large / small:.2f} times, {kb} kB"
        )
    within = sum(large <= TARGET * small for _, small, large in rows)
    print(f"{within} of {len(rows)} are within {TARGET} times.")
