"""Joining, leaving and running a team. Everyone is in exactly one."""

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import Policy, Team, User, new_invitation
from callbreak_platform.names import clean_name
from callbreak_platform.seasons.models import Entry, Season
from callbreak_platform.seasons.rosters import freeze_due_rosters


def lock_team(user: User, *others: Team) -> Team:
    """The user's team as it is now. Locks go in the order of their ids, so none can deadlock."""
    freeze_due_rosters()
    teams = Team.objects.select_for_update(no_key=True).order_by("pk")
    locked = teams.in_bulk([user.team_id, *(team.pk for team in others)])
    user.refresh_from_db()
    if user.team_id not in locked or not all(team.pk in locked for team in others):
        raise InputError("The team has just changed. Try again.")
    return locked[user.team_id]


def _as_captain(user: User) -> Team:
    team = lock_team(user)
    if not user.is_captain:
        raise PermissionDenied("Only the team's captain can do that.")
    return team


@transaction.atomic
def join(user: User, team: Team) -> None:
    """Someone who was a team of one brings their bots along."""
    old = lock_team(user, team)
    old.require_not_suspended()
    team.require_not_suspended()
    if old == team:
        raise InputError("You are in this team already.")
    if team.members.count() >= (limit := Policy.current().team_size):
        raise InputError(f"{team} is full: a team can have {limit} members.")
    alone = old.members.count() == 1
    entered = Entry.objects.filter(bot__team=old, state=Entry.State.PLAYING)
    if not alone:
        require_not_captain(user)
    # The bots of two teams could otherwise take more than one team's share of a season.
    elif entered.exclude(season__status__in=Season.ENDED).exists():
        raise InputError(
            "You have a bot entered in a season. Withdraw it, or wait for the season to end."
        )
    _move(user, team, is_captain=False)
    if alone:
        old.bots.update(team=team, brought_by=user)
        old.challenges.update(team=team)
        old.delete()
    else:
        old.bots.filter(brought_by=user).update(brought_by=None)


@transaction.atomic
def leave(user: User) -> None:
    """They take the bots that they brought. The others stay with the team."""
    old = lock_team(user)
    old.require_not_suspended()
    if old.members.count() == 1:
        raise InputError("You are the only member of your team.")
    require_not_captain(user)
    _move(user, Team.named_after(user.username), is_captain=True)
    old.bots.filter(brought_by=user).update(team=user.team, brought_by=None)


@transaction.atomic
def hand_over(user: User, member: User) -> None:
    team = _as_captain(user)
    _require_teammate(user, member)
    for each in team.members.all():
        _move(each, team, is_captain=each == member)


@transaction.atomic
def remove(user: User, member: User) -> None:
    _as_captain(user)
    _require_teammate(user, member)
    leave(member)
    renew_invitation(user)  # Or they could come straight back.


@transaction.atomic
def renew_invitation(user: User) -> None:
    team = _as_captain(user)
    team.invitation = new_invitation()
    team.save()


def rename(user: User, name: str) -> None:
    try:
        with transaction.atomic():
            team = _as_captain(user)
            team.name = clean_name(name)
            team.save()
    except IntegrityError:
        raise InputError(f'The name "{name}" is taken. Choose another.') from None


def require_not_captain(user: User) -> None:
    if user.is_captain:
        raise InputError("You are the captain. Hand the team over to another member first.")


def _require_teammate(user: User, member: User) -> None:
    if member == user or not user.team.members.filter(pk=member.pk).exists():
        raise InputError(f"{member} is not one of your teammates.")


def _move(user: User, team: Team, *, is_captain: bool) -> None:
    user.team, user.is_captain = team, is_captain
    user.save(update_fields=["team", "is_captain"])
