"""The place that each seat counts for. Lists show it, and standings come to the same."""

from collections.abc import Collection, Sequence
from itertools import groupby

from django.db.models import QuerySet

from callbreak_platform.matches.models import MatchSet, Seat


def counted_places(totals: Sequence[int], disqualified: Sequence[bool] = (False,) * 4) -> list[int]:
    merits = [(not out, total) for out, total in zip(disqualified, totals, strict=True)]
    return [1 + sum(other > own for other in merits) for own in merits]


def place_last(bots: Collection[int], sets: QuerySet[MatchSet]) -> None:
    """Marks these bots as disqualified in these sets, and moves the other seats up."""
    theirs = sets.filter(job=None, entrants__bot__in=bots)
    seats = list(Seat.objects.filter(match__set__in=theirs).order_by("match", "number"))
    for _, group in groupby(seats, key=lambda seat: seat.match_id):
        table = list(group)
        out = [seat.bot_id in bots for seat in table]
        places = counted_places([seat.counted_total or 0 for seat in table], out)
        for seat, place, is_out in zip(table, places, out, strict=True):
            seat.counted_place, seat.disqualified = place, is_out
    Seat.objects.bulk_update(seats, ["counted_place", "disqualified"], batch_size=200)
