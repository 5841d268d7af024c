from django.db.models import Prefetch, QuerySet

from callbreak_platform.bots.models import Bot, Version


def all_bots() -> QuerySet[Bot]:
    return Bot.objects.select_related("team", "active_version").order_by("-pk")


def with_newest_version(bots: QuerySet[Bot]) -> QuerySet[Bot]:
    """Gives each bot `newest`, a list of that one version."""
    newest = Prefetch("versions", Version.objects.all()[:1], to_attr="newest")
    return bots.select_related("active_version").prefetch_related(newest)
