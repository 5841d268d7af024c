"""What happens to tables with nobody's asking: clocks run out, and bots and accounts go."""

from contextlib import suppress
from datetime import timedelta
from functools import partial

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from callbreak_platform.accounts.models import SiteSettings, User
from callbreak_platform.bots.models import Bot
from callbreak_platform.tables.actions import leave
from callbreak_platform.tables.limits import DAY
from callbreak_platform.tables.live import WAIT_FOR_WORKER, LiveTable, change
from callbreak_platform.tables.models import Sitter, Table, TableLog

Kind, Absence, Status = Sitter.Kind, Sitter.Absence, Table.Status

LET_GO_AFTER = {Status.WAITING: timedelta(hours=1), Status.PLAYING: DAY}
GUEST_TABLES_KEPT_FOR = timedelta(days=30)
GUEST_TABLES_KEPT = 20_000
# For one go, so that the scheduler's other duties are never kept waiting long.
AT_A_TIME = 500


def seat_stand_ins() -> None:
    """For people whose turn clock has run out, and for bots that no worker has taken."""
    no_worker = Q(leased_until=None) | Q(leased_until__lt=Now() - WAIT_FOR_WORKER)
    overdue = Table.objects.filter(Q(waits_for_worker=False) | no_worker, due_at__lte=Now())
    for pk in overdue.order_by().values_list("pk", flat=True)[:AT_A_TIME]:
        change(pk, _seat_stand_in)


def _seat_stand_in(live: LiveTable) -> None:
    if live.table.due_at is None or live.table.due_at > live.now:
        return
    if live.mover.kind == Kind.PERSON:
        live.set_sitter(live.mover, absence=Absence.AWAY)
    else:
        # All together, or the people would wait as long again for each.
        for sitter in {live.mover, *live.programs()}:
            live.set_sitter(sitter, absence=Absence.GONE)


def give_way(table_id: int, seat: int) -> None:
    """The stand-in takes a bot's seat for the rest of the match, with no fault."""

    def replace(live: LiveTable) -> None:
        if live.table.is_live and not live.has_stand_in(live.sitters[seat]):
            live.set_sitter(live.sitters[seat], absence=Absence.GONE)

    with suppress(Table.DoesNotExist):
        change(table_id, replace)


def withdraw_bots(bots: QuerySet[Bot]) -> None:
    for sitter in Sitter.objects.filter(bot__in=bots, table__status__in=Table.LIVE):
        give_way(sitter.table_id, sitter.seat)


def forget_person(user: User) -> None:
    """Their tables stay for the others who sat there, and then go as guests' tables do."""
    own = Sitter.objects.filter(user=user)
    for sitter in own.filter(table__status__in=Table.LIVE):
        leave(sitter)
    own.update(name="A deleted account", key="", user=None)


def tidy_tables() -> None:
    for status, idle in LET_GO_AFTER.items():
        idle_tables = Table.objects.filter(status=status, changed_at__lt=Now() - idle)
        for pk, revision in idle_tables.values_list("pk", "revision")[:AT_A_TIME]:
            change(pk, partial(_let_go, revision))
    # The daily limits count the last day's tables, so those stay.
    old = Table.objects.filter(created_at__lt=Now() - DAY)
    old.filter(opened_from__gt="").update(opened_by="", opened_from="")
    _delete(old.filter(status=Status.ABANDONED, changed_at__lt=Now() - DAY))
    of_a_user = Exists(Sitter.objects.filter(table=OuterRef("pk"), user__isnull=False))
    of_guests = old.filter(~of_a_user, status=Status.FINISHED).order_by("-changed_at")
    _delete(of_guests.filter(changed_at__lt=Now() - GUEST_TABLES_KEPT_FOR))
    _delete(of_guests[GUEST_TABLES_KEPT:])
    expired = Now() - timedelta(days=SiteSettings.current().log_days)
    TableLog.objects.filter(created_at__lt=expired).only("pk").delete()


def _let_go(revision: int, live: LiveTable) -> None:
    if live.table.revision == revision:
        live.table.status = Status.ABANDONED


def _delete(tables: QuerySet[Table]) -> None:
    Table.objects.filter(pk__in=list(tables.values_list("pk", flat=True)[:AT_A_TIME])).delete()
