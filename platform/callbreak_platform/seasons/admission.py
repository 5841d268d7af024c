"""What an organiser gives to some teams only: an invitation, or a deadline of their own."""

from collections.abc import Collection
from datetime import datetime

from django.utils import timezone

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import Team, User
from callbreak_platform.seasons.checks import check_entries
from callbreak_platform.seasons.locking import locked, log, require_status
from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.planning import YEARS
from callbreak_platform.seasons.rosters import match_rosters_to_dates, release_roster
from callbreak_platform.times import for_reader

MAX_INVITED_AT_ONCE = 500


def extend(user: User, season: Season, team: Team, until: datetime | None) -> str:
    """With no time, it ends the team's extension now. The public log does not name the team."""
    with locked(season) as season:
        require_status(season, "extended", *Season.NOT_BEGUN)
        match_rosters_to_dates(season)
        if until is None:
            return _end_extension(user, season, team)
        if season.closes_at is None:
            raise InputError("This season has no deadline to extend. Give it one first.")
        if until.year not in YEARS or until <= max(season.closes_at, timezone.now()):
            raise InputError(
                "An extension must end in the future, and after the season's own deadline of "
                f"{for_reader(season.closes_at)}."
            )
        season.extensions.update_or_create(
            team=team, defaults={"until": until, "roster_frozen": False}
        )
        release_roster(season, team.pk)
        check_entries(season, team.pk)
        log(season, user, "extended", until=until)
    return f"{team} has until {for_reader(until)}. Play will not begin before then."


def _end_extension(user: User, season: Season, team: Team) -> str:
    running = season.extensions.filter(team=team, until__gt=timezone.now())
    if not running.exists():
        raise InputError(f"{team} has no extension that is still running.")
    if season.has_closed:
        running.update(until=timezone.now())
    else:
        running.delete()
    match_rosters_to_dates(season)
    log(season, user, "ended_extension")
    return f"Ended the extension of {team}. What it has uploaded so far counts."


def invite(user: User, season: Season, teams: Collection[Team], invited: bool = True) -> str:
    """Or takes their invitations back. It is all of them or none."""
    if len(teams) > MAX_INVITED_AT_ONCE:
        raise InputError(f"Choose up to {MAX_INVITED_AT_ONCE} teams at a time.")
    with locked(season) as season:
        require_status(season, "changed", *Season.NOT_BEGUN)
        if not season.by_invitation:
            raise InputError("This season is not by invitation, so it needs none.")
        if not invited and (entry := season.playing_entries().filter(bot__team__in=teams).first()):
            raise InputError(f"{entry.bot.team} has entered. Take its entry out first.")
        before = set(season.invited.all())
        if changed := set(teams) - before if invited else set(teams) & before:
            (season.invited.add if invited else season.invited.remove)(*changed)
            log(season, user, "invited" if invited else "uninvited", count=len(changed))
    named = f"{next(iter(teams))} is" if len(teams) == 1 else f"{len(teams)} teams are"
    return f"{named} invited." if invited else f"{named} not invited."
