"""Puts a set in the queue."""

from collections.abc import Sequence

from django.db import transaction

from callbreak_arena.dealing import new_seed
from callbreak_arena.play import seated
from callbreak_platform.bots.models import Version
from callbreak_platform.matches.models import Conditions, Entrant, Match, MatchSet, Seat
from callbreak_platform.matches.wakeup import wake_a_worker

PRIORITIES_OF_A_KIND = 100


def priority_of(kind: MatchSet.Kind) -> int:
    """Lower goes first."""
    return PRIORITIES_OF_A_KIND * MatchSet.Kind.values.index(kind)


@transaction.atomic
def seat_set(
    kind: MatchSet.Kind,
    table: Sequence[Version],
    conditions: Conditions,
    visibility: MatchSet.Visibility = MatchSet.Visibility.PUBLIC,
    seed: str | None = None,
) -> MatchSet:
    match_set = MatchSet.objects.create(
        kind=kind,
        visibility=visibility,
        rated=kind == MatchSet.Kind.LADDER,
        priority=priority_of(kind),
        seed=seed or new_seed(),
        stored_rules=conditions.stored_rules,
        stored_limits=conditions.stored_limits,
    )
    Entrant.objects.bulk_create(
        Entrant(set=match_set, position=position, bot_id=version.bot_id, version=version)
        for position, version in enumerate(table)
    )
    count = 1 if kind == MatchSet.Kind.TRIAL else 4
    matches = Match.objects.bulk_create(Match(set=match_set, number=n) for n in range(count))
    Seat.objects.bulk_create(
        Seat(match=match, number=seat, bot_id=version.bot_id, version=version)
        for match in matches
        for seat, version in enumerate(seated(table, match.number))
    )
    transaction.on_commit(wake_a_worker)
    return match_set
