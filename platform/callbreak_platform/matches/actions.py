"""Puts a set in the queue."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from callbreak_arena.dealing import new_seed
from callbreak_arena.referee.play import seated
from callbreak_platform.bots.models import Version
from callbreak_platform.matches.models import Conditions, Entrant, Match, MatchSet, Seat
from callbreak_platform.jobs.wakeup import wake_a_worker

PRIORITIES_OF_A_KIND = 100


def priority_of(kind: MatchSet.Kind) -> int:
    """Lower goes first."""
    return PRIORITIES_OF_A_KIND * MatchSet.Kind.values.index(kind)


class SetIds(NamedTuple):
    set: int
    matches: Sequence[int]


def reserve_ids(count: int) -> list[SetIds]:
    """Ids that no other set will take. They leave the same gap whether they are used or not."""
    sets = MatchSet.objects.bulk_create(MatchSet(priority=0) for _ in range(count))
    matches = Match.objects.bulk_create(
        Match(set=each, number=number) for each in sets for number in range(4)
    )
    reserved = [
        SetIds(each.pk, [match.pk for match in matches[4 * n : 4 * n + 4]])
        for n, each in enumerate(sets)
    ]
    MatchSet.objects.filter(pk__in=[each.pk for each in sets]).delete()
    return reserved


@transaction.atomic
def seat_set(
    kind: MatchSet.Kind,
    table: Sequence[Version],
    conditions: Conditions,
    visibility: MatchSet.Visibility = MatchSet.Visibility.PUBLIC,
    seed: str | None = None,
    ids: SetIds | None = None,
) -> MatchSet:
    match_set = MatchSet.objects.create(
        pk=ids.set if ids else None,
        kind=kind,
        visibility=visibility,
        rated=kind == MatchSet.Kind.LADDER,
        priority=priority_of(kind),
        seed=seed or new_seed(),
        stored_rules=conditions.stored_rules,
        stored_limits=conditions.stored_limits,
    )
    matches = Match.objects.bulk_create(
        Match(pk=ids.matches[number] if ids else None, set=match_set, number=number)
        for number in range(1 if kind == MatchSet.Kind.TRIAL else 4)
    )
    _take_seats(match_set, matches, table)
    return match_set


@transaction.atomic
def reseat_set(match_set: MatchSet, table: Sequence[Version], *statuses: str) -> None:
    """Queues it with other bots, if it has one of these statuses. Links to it keep working."""
    sets = MatchSet.objects.filter(pk=match_set.pk, status__in=statuses)
    if sets.update(status=MatchSet.Status.QUEUED, claim=None, due_at=None, attempts=0):
        match_set.entrants.all().delete()
        Seat.objects.filter(match__set=match_set).delete()
        _take_seats(match_set, list(match_set.matches.all()), table)


def _take_seats(match_set: MatchSet, matches: Sequence[Match], table: Sequence[Version]) -> None:
    Entrant.objects.bulk_create(
        Entrant(set=match_set, position=position, bot_id=version.bot_id, version=version)
        for position, version in enumerate(table)
    )
    Seat.objects.bulk_create(
        Seat(match=match, number=seat, bot_id=version.bot_id, version=version)
        for match in matches
        for seat, version in enumerate(seated(table, match.number))
    )
    transaction.on_commit(wake_a_worker)
