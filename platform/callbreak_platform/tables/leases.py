"""Which worker plays a table's uploaded bots. As with a job, it has a lease that it renews."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from callbreak_platform.names import storable
from callbreak_platform.tables.models import Sitter, Table, TableLog

LOGS_PER_BOT = 20


def _lease() -> timedelta:
    return timedelta(seconds=settings.LEASE_SECONDS)


def unclaimed() -> QuerySet[Table]:
    """Those that wait for a worker, the longest wait first."""
    waiting = Table.objects.filter(due_at__isnull=False, waits_for_worker=True)
    return waiting.filter(Q(worker="") | Q(leased_until__lt=Now())).order_by("due_at")


def claim(table_id: int, worker: str) -> bool:
    lease = {"worker": worker, "leased_until": Now() + _lease()}
    return bool(unclaimed().filter(pk=table_id).update(**lease))


def renew(worker: str, table_ids: Collection[int]) -> None:
    Table.objects.filter(pk__in=table_ids, worker=worker).update(leased_until=Now() + _lease())


def release(worker: str, table_id: int | None = None) -> None:
    """That table, or all that were in play under this name."""
    which = Q(status=Table.Status.PLAYING) if table_id is None else Q(pk=table_id)
    Table.objects.filter(which, worker=worker).update(worker="", leased_until=Now())


@transaction.atomic
def keep_log(sitter: Sitter, text: str) -> None:
    """Only a bot's latest logs are kept, so that its matches cannot fill the disk."""
    bot = Sitter.objects.filter(pk=sitter.pk).values_list("bot", flat=True).first()
    if bot and text:
        TableLog.objects.update_or_create(
            sitter=sitter, bot_id=bot, defaults={"text": storable(text)}
        )
        newest_first = TableLog.objects.filter(bot=bot).order_by("-pk").values_list("pk", flat=True)
        TableLog.objects.filter(pk__in=list(newest_first[LOGS_PER_BOT:])).delete()
