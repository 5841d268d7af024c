"""An organiser replaces a rude name, and the names before it, wherever the site shows them."""

import re

from django.db import transaction
from django.db.models import Q

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.look_alikes import refuse_look_alike_of
from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots import actions as bots
from callbreak_platform.bots.models import Bot
from callbreak_platform.names import clean_name, name_key
from callbreak_platform.seasons.models import LogEntry, Roster
from callbreak_platform.seasons.rosters import freeze_due_rosters
from callbreak_platform.workflows import teams


@transaction.atomic
def rename_team(team: Team, name: str) -> None:
    if team.is_house:
        raise InputError("The house keeps its name.")
    freeze_due_rosters()
    team = teams.lock(team)
    old = [team.name, *team.former_names]
    team.name_is_fixed = True
    teams.set_name(team, name)
    own = Q(bots__team=team) | Q(members__user__team=team)
    Roster.objects.filter(own, team_name__in=old).update(team_name=team.name)
    others = set(Team.objects.filter(key__in=map(name_key, old)).values_list("name", flat=True))
    _rewrite_reasons(set(old) - others, team.name)


@transaction.atomic
def rename_bot(user: User, bot: Bot, name: str) -> None:
    """Its own team's renaming fixes no name, even if an organiser is in that team."""
    if not user.is_staff:
        bots.require_own(user, bot)
    refuse_look_alike_of(Bot.objects.exclude(pk=bot.pk), clean_name(name))
    if not user.is_staff or bot.team_id == user.team_id:
        bots.rename_bot(user, bot, name)
        return
    if bot.team.is_house:
        raise InputError("The house bots keep their names.")
    locked = bots.lock_bot(bot)
    old = [locked.name, *locked.former_names]
    locked.name_is_fixed = True
    bots.set_name(locked, name)
    bot.name = locked.name
    others = set(Bot.objects.filter(key__in=map(name_key, old)).values_list("name", flat=True))
    _rewrite_reasons(set(old) - others, bot.name)


def _rewrite_reasons(old_names: set[str], name: str) -> None:
    """A log names bots and teams by id, but the reasons that organisers type are only text."""
    names = "|".join(map(re.escape, sorted(old_names, key=len, reverse=True)))
    whole_name = re.compile(rf"(?<!\w)(?:{names})(?!\w)")
    for line in LogEntry.objects.exclude(note="") if old_names else []:
        if whole_name.search(line.note):
            line.note = whole_name.sub(lambda _: name, line.note)
            line.save(update_fields=["note"])
