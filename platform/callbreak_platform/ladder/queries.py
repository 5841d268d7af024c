"""The leaderboard, with what it does not know yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder, Standing
from callbreak_platform.matches.models import Entrant
from callbreak_platform.names import name_key


class Place(NamedTuple):
    rank: int
    bot: int
    version: int
    standing_id: int
    # Whether it has been shown to be stronger than the next bot down. None for the last.
    clear_of_next: bool | None


@dataclass(frozen=True)
class LeaderboardRow:
    rank: int
    standing: Standing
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


def places(ladder: Ladder, search: str = "") -> list[Place]:
    """Every listed bot, best first. It reads only numbers, so it is cheap for a large field."""
    numbers = _listed(ladder).values_list(
        "mu", "sigma", "gap_errors", "bot__key", "bot", "version", "pk"
    )
    restore = ladder.rating_system.restore
    order = sorted(
        (
            (restore(mu, sigma, version, dict(errors)), key, (bot, version, pk))
            for mu, sigma, errors, key, bot, version, pk in numbers
        ),
        key=lambda row: (-row[0].shown, row[1]),
    )
    wanted = name_key(search)
    return [
        Place(
            rank,
            bot,
            version,
            pk,
            rating.is_clearly_above(order[rank][0]) if rank < len(order) else None,
        )
        for rank, (rating, key, (bot, version, pk)) in enumerate(order, start=1)
        if wanted in key
    ]


def rows(page: Sequence[Place]) -> list[LeaderboardRow]:
    """The rows for one page of places."""
    standings = Standing.objects.select_related("bot__team", "version", "ladder").in_bulk(
        [place.standing_id for place in page]
    )
    return [
        LeaderboardRow(place.rank, standing, place.clear_of_next)
        for place in page
        # A rebuild may have replaced the standings since the places were read.
        if (standing := standings.get(place.standing_id))
    ]
