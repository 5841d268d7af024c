"""What uploaded bots printed at tables."""

from django.db import transaction

from callbreak_platform.names import storable
from callbreak_platform.tables.models import Sitter, TableLog

LOGS_PER_BOT = 20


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
