"""The limits that are kept exactly: on uses within a period, and on things that are held."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac

from callbreak_platform.budget.costs import Cost, Limit
from callbreak_platform.budget.errors import LimitError
from callbreak_platform.budget.models import Use
from callbreak_platform.locks import lock


def spend(cost: Cost, amount: int = 1, **payers: object) -> None:
    """Raises unless every payer can afford it. It is taken back if the transaction fails."""
    if refusal := spend_each(cost, [payers], amount)[0]:
        raise refusal


@transaction.atomic
def spend_each(
    cost: Cost, requests: Sequence[dict[str, object]], amount: int = 1
) -> list[LimitError | None]:
    """For many sets of payers at once. Returns the refusal of each, or None where it was spent."""
    wanted = [_keys(cost, payers) for payers in requests]
    keys = {key for each in wanted for key in each}
    lock(cost.name, *keys)
    used, most = _used(keys), _most(cost)
    refusals, uses = [], []
    for limits in wanted:
        refusals.append(refusal := _refusal(limits, most, used, amount))
        if refusal:
            continue
        for key, limit in limits.items():
            used[key] += amount
            uses.append(Use(key=key, amount=amount, counts_until=timezone.now() + limit.period))
    Use.objects.bulk_create(uses)
    return refusals


def charge(cost: Cost, amount: int, **payers: object) -> None:
    """For what is known only afterwards, and so cannot be refused. `require_left` goes before."""
    now = timezone.now()
    Use.objects.bulk_create(
        Use(key=key, amount=amount, counts_until=now + limit.period)
        for key, limit in _keys(cost, payers).items()
    )


def require_left(cost: Cost, **payers: object) -> None:
    """Refuses early, before the work that leads up to `spend`. It spends nothing."""
    limits = _keys(cost, payers)
    if refusal := _refusal(limits, _most(cost), _used(limits), 1):
        raise refusal


def left(cost: Cost, **payers: object) -> int:
    limits = _keys(cost, payers)
    used = _used(limits)
    return max(min(limit.now() - used[key] for key, limit in limits.items()), 0)


def require_room(cost: Cost, **would_hold: float) -> None:
    """The caller counts what each payer would hold, under a lock that keeps the count true."""
    for limit in cost.limits:
        if would_hold[limit.payers] > limit.now():
            raise limit.error(limit.period)


def forget_old_uses() -> None:
    Use.objects.filter(counts_until__lte=timezone.now()).delete()


def _keys(cost: Cost, payers: dict[str, object]) -> dict[str, Limit]:
    return {
        salted_hmac("budget", name).hexdigest(): limit for limit, name in cost.limits_of(payers)
    }


def _used(keys: Collection[str]) -> Counter[str]:
    uses = Use.objects.filter(key__in=keys, counts_until__gt=timezone.now())
    return Counter(dict(uses.values_list("key").annotate(Sum("amount"))))


def _most(cost: Cost) -> dict[Limit, int]:
    return {limit: limit.now() for limit in cost.limits}


def _refusal(
    limits: dict[str, Limit], most: dict[Limit, int], used: Counter[str], amount: int
) -> LimitError | None:
    """Of the limit that lasts longest, so that `Retry-After` is enough for all."""
    excess = {key: used[key] + amount - most[limit] for key, limit in limits.items()}
    waits = {key: _wait(key, limits[key], over) for key, over in excess.items() if over > 0}
    longest = max(waits, key=waits.__getitem__, default=None)
    return limits[longest].error(waits[longest]) if longest else None


def _wait(key: str, limit: Limit, excess: int) -> timedelta:
    """Until that much has stopped counting."""
    now = timezone.now()
    uses = Use.objects.filter(key=key, counts_until__gt=now).order_by("counts_until")
    for amount, until in uses.values_list("amount", "counts_until")[:excess]:
        excess -= amount
        if excess <= 0:
            return until - now
    return limit.period
