"""Unrated sets that authors ask for, against opponents of their choice."""

import random
from collections.abc import Sequence

from django.db import transaction

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.actions import require_own
from callbreak_platform.bots.house import filled
from callbreak_platform.bots.models import Bot
from callbreak_platform.bots.queries import playable_version
from callbreak_platform.budget import ledger
from callbreak_platform.budget.costs import Cost
from callbreak_platform.jobs.queue import jobs_waiting_for
from callbreak_platform.jobs.workers import site_abilities
from callbreak_platform.ladder.models import Challenge, Ladder
from callbreak_platform.matches.actions import CHALLENGE, seat_set
from callbreak_platform.matches.models import MatchSet


def challenges_left(user: User) -> int:
    return ledger.left(Cost.CHALLENGE, team=user.team_id, person=user.pk)


@transaction.atomic
def challenge(
    user: User, bot: Bot, opponents: Sequence[Bot], version: int | None = None
) -> MatchSet:
    """`version` is the number of any that has passed, by default the active one."""
    require_own(user, bot)
    team = Team.objects.select_for_update(no_key=True).get(pk=user.team_id)
    team.require_not_suspended()
    ledger.spend(Cost.CHALLENGE, team=team.pk, person=user.pk)
    ledger.require_room(Cost.WAITING_JOBS, team=jobs_waiting_for(team.pk) + 1)
    if len(opponents) > 3 or len({bot, *opponents}) <= len(opponents):
        raise InputError("Choose up to three opponents, each once and none the bot itself.")
    table = filled([playable_version(bot, version), *map(playable_version, opponents)])
    abilities = site_abilities()
    for language in {each.language for each in table if not each.is_house}:
        abilities.require_language(language)
    random.shuffle(table)
    match_set = seat_set(CHALLENGE, table, Ladder.current(), asked_by=team.pk)
    Challenge.objects.create(set=match_set, team=team)
    return match_set
