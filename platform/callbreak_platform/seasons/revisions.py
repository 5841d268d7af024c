"""A season's mark changes when its open pages should fetch themselves again.

It follows from public facts alone, so it does not show when a private round or a tie-break ends.
"""

from collections.abc import Collection

from django.db.models import Count, Q
from django.utils.crypto import salted_hmac

from callbreak_platform.changes import publish
from callbreak_platform.seasons.models import LogEntry, Round, Season


def announce(season: Season) -> None:
    publish(f"season/{season.pk}")


def season_revisions(keys: Collection[str]) -> dict[str, str]:
    """By id. Every season has a line in its log, so an id that is left out is no season's."""
    ids = [int(key) for key in keys if key.isdecimal() and len(key) < 10]
    acts = LogEntry.objects.filter(season__in=ids).order_by().values_list("season")
    public = Round.objects.filter(Q(private=False) | Q(shown=True), season__in=ids)
    counts = (
        public.order_by()
        .values("season")
        .annotate(paired=Count("pk"), out=Count("pk", filter=Q(shown=True)))
    )
    rounds = {row["season"]: (row["paired"], row["out"]) for row in counts}
    return {
        str(pk): salted_hmac("mark", f"{pk} {lines} {rounds.get(pk)}").hexdigest()[:16]
        for pk, lines in acts.annotate(Count("pk"))
    }
