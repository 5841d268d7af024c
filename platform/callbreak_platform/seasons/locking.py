"""Every change to a season is made under its lock, and those of note go in its log."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import User
from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.revisions import announce


@contextmanager
def locked(season: Season) -> Iterator[Season]:
    """A transaction, and the season as it is now. Nobody else can change it meanwhile."""
    with transaction.atomic():
        yield Season.objects.select_for_update(no_key=True).get(pk=season.pk)


def require_status(season: Season, wanted: str, *statuses: str) -> None:
    if season.status not in statuses:
        raise InputError(f"This season is {season.status}, so it cannot be {wanted}.")


def log(season: Season, by: User | None, text: str) -> None:
    season.log.create(by=by.username if by else "", text=text)
    announce(season)


def move_to(season: Season, status: Season.Status, by: User | None, text: str) -> None:
    season.status = status
    season.save()
    log(season, by, text)
