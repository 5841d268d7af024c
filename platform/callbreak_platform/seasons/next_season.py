"""Carries a season's divisions on, with promotion and relegation."""

import re

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import User
from callbreak_platform.names import MAX_NAME_LENGTH
from callbreak_platform.seasons.checks import check_entries
from callbreak_platform.seasons.entering import ENTERABLE
from callbreak_platform.seasons.locking import locked, log, require_status
from callbreak_platform.seasons.models import Entry, Season
from callbreak_platform.seasons.planning import copy_of, open_season


def next_season_of(season: Season) -> Season | None:
    return Season.objects.filter(follows=season).exclude(status=Season.Status.CANCELLED).first()


def open_next_season(user: User, season: Season) -> Season:
    """With the same settings and entries. It is open, so newcomers can enter."""
    with locked(season) as season:
        if not season.divisions:
            raise InputError("Only a season with divisions has a next season. Copy this one.")
        require_status(season, Season.Status.FINISHED)
        if made := next_season_of(season):
            raise InputError(f"The next season is open already: {made}.")
        new = open_season(user, copy_of(season), name=_next_name(season.name), follows=season)
        new.invited.set(season.invited.all())
        staying = season.playing_entries().filter(bot__status__in=ENTERABLE)
        Entry.objects.bulk_create(Entry(season=new, bot_id=entry.bot_id) for entry in staying)
        check_entries(new)
        log(new, user, "carried_over", earlier=season)
        log(season, user, "opened_next", next=new)
        return new


def _next_name(name: str) -> str:
    """League is followed by League 2, and League 2026 by League 2027."""
    numbered = re.fullmatch(r"(.*) ([0-9]{1,9})", name)
    stem, ending = (numbered[1], f" {int(numbered[2]) + 1}") if numbered else (name, " 2")
    return stem[: MAX_NAME_LENGTH - len(ending)] + ending
