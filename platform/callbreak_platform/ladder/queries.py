"""The leaderboard, with what it does not know yet."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import Lead, RowNumber

from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder, Standing
from callbreak_platform.matches.models import Entrant
from callbreak_platform.names import name_key


class Place(NamedTuple):
    rank: int
    bot: int
    version: int
    standing_id: int
    # The standing of the next bot down. None for the last.
    next_id: int | None


@dataclass(frozen=True)
class LeaderboardRow:
    rank: int
    standing: Standing
    # Whether it has been shown to be stronger than the next bot down. None for the last.
    clear_of_next: bool | None


def chosen_ladder(ladder_id: int | None) -> QuerySet[Ladder]:
    """That one, or the current one."""
    ladders = Ladder.objects.order_by("-pk")
    return ladders[:1] if ladder_id is None else ladders.filter(pk=ladder_id)


def standings_of(ladder: Ladder, **conditions: object) -> list[Standing]:
    """Each knows its ladder, which it needs to give its rating."""
    standings = list(Standing.objects.filter(ladder=ladder, **conditions).order_by("version_id"))
    for standing in standings:
        standing.ladder = ladder
    return standings


def rated_entrants(ladder: Ladder, after: int, up_to: int) -> QuerySet[Entrant]:
    """Of the sets whose turns in the ratings lie between these, in order."""
    return Entrant.objects.filter(
        set__rated=True,
        set__on_ladder__ladder=ladder,
        set__on_ladder__order__range=(after + 1, up_to),
    ).order_by("set__on_ladder__order", "position")


def _listed(ladder: Ladder) -> QuerySet[Standing]:
    standings = Standing.objects.filter(ladder=ladder, newest=True)
    return standings if ladder.closed_at else standings.filter(bot__status=Bot.Status.ACTIVE)


def places(ladder: Ladder, search: str = "", **conditions: object) -> QuerySet[Any, Place]:
    """The listed bots, best first. Each keeps its rank among all, whatever else is left out."""
    # Every system shows `mu` and some multiple of `sigma`.
    multiple = ladder.rating_system.restore(0, 1, 0, {}).shown
    order = [(F("mu") + multiple * F("sigma")).desc(), F("bot__key").asc()]
    ranked = _listed(ladder).annotate(
        rank=Window(RowNumber(), order_by=order),
        standing_id=F("pk"),
        next_id=Window(Lead("pk"), order_by=order),
    )
    if search:
        conditions["bot__key__contains"] = name_key(search)
    if conditions:
        # No rank is 0, but a condition that names the rank is applied after the ranking.
        ranked = ranked.filter(Q(**conditions) | Q(rank=0))
    return ranked.order_by("rank").values_list(*Place._fields, named=True)


def rows(page: Iterable[Place]) -> list[LeaderboardRow]:
    """The rows for one page of places."""
    page = list(page)
    wanted = {pk for place in page for pk in (place.standing_id, place.next_id) if pk}
    standings = Standing.objects.select_related("bot__team", "version", "ladder").in_bulk(wanted)

    def row(place: Place) -> LeaderboardRow:
        own, below = standings[place.standing_id], standings.get(place.next_id)
        is_clear = own.rating.is_clearly_above(below.rating) if below else None
        return LeaderboardRow(place.rank, own, is_clear)

    # A rebuild may have replaced the standings since the places were read.
    return [row(place) for place in page if place.standing_id in standings]
