"""The leaderboard, with what it does not know yet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import QuerySet

from callbreak_arena.ladder.ratings import Rating, is_clearly_stronger
from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder, Standing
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


def _listed(ladder: Ladder) -> QuerySet[Standing]:
    standings = Standing.objects.filter(ladder=ladder, newest=True)
    return standings if ladder.closed_at else standings.filter(bot__status=Bot.Status.ACTIVE)


def places(ladder: Ladder, search: str = "") -> list[Place]:
    """Every listed bot, best first. It reads only numbers, so it is cheap for a large field."""
    numbers = _listed(ladder).values_list("mu", "sigma", "bot__key", "bot", "version", "pk")
    order = sorted(
        ((Rating(mu, sigma), key, ids) for mu, sigma, key, *ids in numbers),
        key=lambda row: (-row[0].shown, row[1]),
    )
    wanted = name_key(search)
    return [
        Place(
            rank,
            bot,
            version,
            pk,
            is_clearly_stronger(rating, order[rank][0]) if rank < len(order) else None,
        )
        for rank, (rating, key, (bot, version, pk)) in enumerate(order, start=1)
        if wanted in key
    ]


def rows(page: Sequence[Place]) -> list[LeaderboardRow]:
    """The rows for one page of places."""
    standings = Standing.objects.select_related("bot__team", "version").in_bulk(
        [place.standing_id for place in page]
    )
    return [
        LeaderboardRow(place.rank, standing, place.clear_of_next)
        for place in page
        # A rebuild may have replaced the standings since the places were read.
        if (standing := standings.get(place.standing_id))
    ]
