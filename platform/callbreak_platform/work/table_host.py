"""A worker's second process, which plays the bots at live tables that the web server cannot.

It has no slot and no queue, so a table never waits behind a set. A table with uploaded bots has a
thread here until it ends or is idle. Other tables have one only while `house:search` is to move.
"""

import logging
import threading
import time
from collections.abc import Collection
from contextlib import suppress

from django.db import Error, connection
from redis import RedisError

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.changes import CHANNEL
from callbreak_platform.jobs.leases import RENEW_SECONDS
from callbreak_platform.jobs.workers import own_job_abilities
from callbreak_platform.redis_client import redis_client
from callbreak_platform.tables.live import WORK_TOPIC
from callbreak_platform.tables.models import Table
from callbreak_platform.tables.queries import unclaimed
from callbreak_platform.work.table_bots import HostedTable

# They share one process for their searches. The rest wait, or go to another worker.
TABLES_WITHOUT_PROGRAMS = 4
# It looks this often although no message has come, which is how it works while Redis is away.
LOOK_SECONDS = 1

logger = logging.getLogger(__name__)


class TableHost:
    def __init__(self, worker: str, abilities: Collection[str]) -> None:
        self.news = threading.Event()
        self._worker, self.abilities = worker, abilities
        self._hosted: dict[int, HostedTable] = {}
        self._renew_at = 0.0
        self.up_since = time.monotonic()

    def look(self) -> None:
        self._hosted = {pk: each for pk, each in self._hosted.items() if not each.ended}
        held = Table.objects.filter(pk__in=list(self._hosted), worker=self._worker)
        if self._hosted and time.monotonic() >= self._renew_at:
            held.renew()
            self._renew_at = time.monotonic() + RENEW_SECONDS
        revisions = dict(held.values_list("pk", "revision"))
        for pk, hosted in self._hosted.items():
            if revisions.get(pk) != hosted.revision:
                hosted.news.set()
        for pk, programs, needs in unclaimed().values_list("pk", "programs", "needs"):
            fits = pk not in self._hosted and self._has_room(programs, needs)
            if fits and unclaimed().filter(pk=pk).take(self._worker):
                self._hosted[pk] = HostedTable(
                    pk, self._worker, programs, self.news.set, self.up_since
                )
                threading.Thread(target=self._hosted[pk].run, daemon=True).start()

    def _has_room(self, programs: int, needs: str) -> bool:
        counts = [each.programs for each in self._hosted.values()]
        if not programs:
            return counts.count(0) < TABLES_WITHOUT_PROGRAMS
        can_run = {*needs.split()} <= {*self.abilities}
        return can_run and sum(counts) + programs <= SiteSettings.current().table_bots_per_worker


def run_table_host(worker: str) -> None:
    host = TableHost(worker, own_job_abilities())
    hearing = threading.Event()
    threading.Thread(target=_listen, args=[host.news, hearing], daemon=True).start()
    with suppress(Error):  # Or else the leases lapse.
        # The last process of this name may have been killed.
        Table.objects.filter(status=Table.Status.PLAYING, worker=worker).release(worker="")
    while True:
        host.news.clear()
        wait = RENEW_SECONDS if hearing.is_set() else min(RENEW_SECONDS, LOOK_SECONDS)
        try:
            host.abilities = own_job_abilities()
            host.look()
        except Error as error:
            logger.warning("The database is away: %s", error)
            connection.close()
            wait, host.up_since = min(wait, LOOK_SECONDS), time.monotonic()
        host.news.wait(wait)


def _listen(news: threading.Event, hearing: threading.Event) -> None:
    while client := redis_client():
        with suppress(RedisError, OSError), client.pubsub() as messages:  # type: ignore[no-untyped-call]
            messages.subscribe(CHANNEL)
            while True:
                message = messages.get_message(timeout=60)
                if message and message["type"] == "subscribe":
                    hearing.set()
                    news.set()  # Anything may have changed before it.
                elif message and message["data"] == WORK_TOPIC.encode():
                    news.set()
        hearing.clear()
        news.set()
        time.sleep(LOOK_SECONDS)
