from django.db.models import Prefetch, QuerySet

from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.names import name_key


def find_bots(search: str = "", status: str = "", team: int | None = None) -> QuerySet[Bot]:
    bots = Bot.objects.select_related("team", "active_version").order_by("-pk")
    if search:
        bots = bots.filter(key__contains=name_key(search))
    if status:
        bots = bots.filter(status=status)
    return bots if team is None else bots.filter(team=team)


def with_newest_version(bots: QuerySet[Bot]) -> QuerySet[Bot]:
    """Gives each bot `newest`, a list of that one version."""
    newest = Prefetch("versions", Version.objects.all()[:1], to_attr="newest")
    return bots.select_related("active_version").prefetch_related(newest)
