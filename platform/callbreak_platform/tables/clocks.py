"""The turn clocks. The web processes run them, so none runs out while no move can be sent."""

import logging
import threading
import time
from datetime import datetime, timedelta
from functools import partial

from django.db import close_old_connections
from django.db.models import Case, Q, When
from django.db.models.functions import Now

from callbreak_platform.jobs.clock import database_time
from callbreak_platform.tables.live import TURN, WAIT_FOR_WORKER, LiveTable, change, touch
from callbreak_platform.tables.models import Sitter, Table

TICK_SECONDS = 1
# A longer gap between two ticks means that this process, its machine or the database was away.
OUTAGE = timedelta(seconds=5)

logger = logging.getLogger(__name__)


def start_clocks() -> None:
    threading.Thread(target=_keep_ticking, name="turn clocks", daemon=True).start()


def _keep_ticking() -> None:
    last = None
    while True:
        try:
            last = tick(last)
        except Exception:
            logger.exception("Could not run the turn clocks")
        close_old_connections()
        time.sleep(TICK_SECONDS)


def tick(last: datetime | None) -> datetime:
    """Takes and returns the time of this process's last tick."""
    now = database_time()
    if last is None or now - last > OUTAGE:
        _give_fresh_turns()
    else:
        seat_stand_ins(now)
    return now


def _give_fresh_turns() -> None:
    fresh = Case(When(waits_for_worker=True, then=Now() + WAIT_FOR_WORKER), default=Now() + TURN)
    touch(Table.objects.filter(due_at__isnull=False), due_at=fresh)


def seat_stand_ins(now: datetime) -> None:
    """For people whose turn clock had run out by then, and for bots that no worker had taken."""
    no_worker = Q(leased_until=None) | Q(leased_until__lt=now - WAIT_FOR_WORKER)
    overdue = Table.objects.filter(Q(waits_for_worker=False) | no_worker, due_at__lte=now)
    for pk in overdue.values_list("pk", flat=True):
        try:
            change(pk, partial(_seat_stand_in, now))
        except Exception:
            # Or one broken table would stop every clock, and each tick would pass for an outage.
            logger.exception("Could not run the turn clock of table %s", pk)


def _seat_stand_in(now: datetime, live: LiveTable) -> None:
    if live.table.due_at is None or live.table.due_at > now:
        return
    if live.mover.kind == Sitter.Kind.PERSON:
        live.set_sitter(live.mover, absence=Sitter.Absence.AWAY)
    else:
        # All together, or the people would wait as long again for each.
        for sitter in {live.mover, *live.programs()}:
            live.set_sitter(sitter, absence=Sitter.Absence.GONE)
