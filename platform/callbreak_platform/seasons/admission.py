"""Invitations to a season that is not open to every team."""

from collections.abc import Collection

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import Team, User
from callbreak_platform.seasons.locking import locked, log, require_status
from callbreak_platform.seasons.models import Season

MAX_INVITED_AT_ONCE = 500


def invite(user: User, season: Season, teams: Collection[Team], invited: bool = True) -> str:
    """Or takes their invitations back. It is all of them or none."""
    if len(teams) > MAX_INVITED_AT_ONCE:
        raise InputError(f"Choose up to {MAX_INVITED_AT_ONCE} teams at a time.")
    with locked(season) as season:
        require_status(season, *Season.NOT_BEGUN)
        if not season.by_invitation:
            raise InputError("This season is not by invitation, so it needs none.")
        if not invited and (entry := season.playing_entries().filter(bot__team__in=teams).first()):
            raise InputError(f"{entry.bot.team} has entered. Take its entry out first.")
        before = set(season.invited.all())
        if changed := set(teams) - before if invited else set(teams) & before:
            (season.invited.add if invited else season.invited.remove)(*changed)
            log(season, user, "invited" if invited else "uninvited", count=len(changed))
    if len(teams) == 1:
        (name,) = (team.name_for_staff for team in teams)
        return f"{name} is invited." if invited else f"{name} is not invited."
    return f"{len(teams)} teams are invited." if invited else f"{len(teams)} teams are not invited."
