"""The newest matches that fit some filters, found by walking back along one index.

Given the whole query, SQLite starts from the sets' status or a bot's seats, and sorts all that it
finds. That takes seconds among a million matches. So the walk is chosen here, and `find_matches`
only judges each match that it passes.
"""

from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery

from callbreak_platform.matches.models import Match, MatchSet, Seat
from callbreak_platform.matches.queries import MatchRow, find_matches, rows_for, with_seats
from callbreak_platform.matches.secrecy import Reader


def latest_matches(reader: Reader, count: int, **filters: Any) -> list[MatchRow]:
    """The filters are those of `find_matches`."""
    rows, key = _shortest_walk(**filters)
    if filters.get("before") is not None:
        rows = rows.filter(**{f"{key}__lt": filters["before"]})
    # Not EXISTS, which PostgreSQL may turn into a join with every match there is.
    # The walk has kept to `among` already.
    if filters.get("set") is None:
        filters.pop("among", None)
    fit = Subquery(find_matches(reader, **filters).filter(pk=OuterRef(key)).values("pk")[:1])
    fitting = rows.alias(fit=fit).filter(fit__isnull=False)
    ids = fitting.order_by(f"-{key}").values_list(key, flat=True).distinct()[:count]
    matches = Match.objects.filter(pk__in=list(ids)).select_related("set__job").order_by("-pk")
    return rows_for(reader, with_seats(matches))


def _shortest_walk(
    bot: int | None = None,
    team: int | None = None,
    among: QuerySet[Any] | None = None,
    set: int | None = None,
    kind: str = "",
    outcome: str = "",
    **_: Any,
) -> tuple[QuerySet[Any], str]:
    """Rows that lead to every match that could fit, and their field that holds its id."""
    faulted = ~Q(fault="") if outcome == "faults" else Q()
    if set is not None:
        return Match.objects.filter(set=set), "pk"
    if among is not None:
        return Match.objects.filter(set__in=among), "pk"
    if kind and kind != MatchSet.Kind.LADDER:
        return Match.objects.filter(set__kind=kind), "pk"
    if bot is not None:
        return Seat.objects.filter(faulted, bot=bot), "match_id"
    if team is not None:
        seats = Seat.objects.filter(faulted, bot__team=team)
        return Match.objects.filter(pk__in=seats.values("match")), "pk"
    return (Seat.objects.filter(faulted), "match_id") if faulted else (Match.objects.all(), "pk")
