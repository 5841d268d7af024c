"""Deletes an account and its source. Matches stay whole, since other bots played in them too."""

from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from callbreak_platform.accounts.models import Team, User, new_invitation
from callbreak_platform.accounts.teams import lock_team, require_not_captain
from callbreak_platform.bots.models import Version
from callbreak_platform.bots.trials import retire
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.control import withdraw_ownerless
from callbreak_platform.seasons.models import Entry, EntryCheck, Season
from callbreak_sandbox.errors import InputError


@transaction.atomic
def delete_account(user: User, password: str) -> None:
    """A team's bots go with its last member. Until then they are the others' too."""
    if user.has_usable_password() and not user.check_password(password):
        raise InputError("That is not your password.")
    if user.is_staff and not User.objects.filter(is_staff=True).exclude(pk=user.pk).exists():
        raise InputError("You are the only organiser. Make another first.")
    team = lock_team(user)
    if team.members.count() > 1:
        require_not_captain(user)
        user.delete()
        return
    user.delete()
    if team.bots.exists():
        _close(team)
    else:
        team.delete()


def _close(team: Team) -> None:
    entries = Entry.objects.filter(bot__team=team, state=Entry.State.PLAYING)
    for entry in entries.exclude(season__status__in=Season.ENDED):
        withdraw_ownerless(entry)
    theirs = MatchSet.objects.filter(entrants__bot__team=team).exclude(kind=MatchSet.Kind.SEASON)
    theirs.exclude(status=MatchSet.Status.FINISHED).delete()

    versions = Version.objects.filter(bot__team=team)
    for name in set(versions.values_list("file", flat=True)):
        transaction.on_commit(partial(default_storage.delete, name), robust=True)
    versions.filter(status__in=Version.UNDECIDED).update(status=Version.Status.REJECTED)
    # A verdict can quote the source, in a traceback or a compiler's words.
    versions.update(file="", file_name="", size=0, message="Its author has deleted it.")
    EntryCheck.objects.filter(version__in=versions).update(message="")
    for bot in team.bots.all():
        retire(bot)

    team.invitation = new_invitation()
    team.name = Team.free_name("Deleted team")  # Its name began as a username.
    team.save()
