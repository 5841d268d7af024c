"""Staff strike a set or a bot from the ratings. The scheduler then rebuilds them without it."""

from django.db import transaction
from django.db.models import F, QuerySet

from callbreak_arena.errors import InputError
from callbreak_platform.bots.models import Bot
from callbreak_platform.workflows.trials import retire
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.models import MatchSet


@transaction.atomic
def void_set(match_set: MatchSet) -> None:
    if not _unrate(MatchSet.objects.filter(pk=match_set.pk)):
        raise InputError(f"Set {match_set.pk} is not rated, so there is nothing to void.")


@transaction.atomic
def void_bot(bot: Bot) -> None:
    if bot.team.is_house:
        raise InputError("A house bot cannot be voided: the ladder needs them to fill its tables.")
    Bot.objects.filter(pk=bot.pk).update(voided=True)
    retire(bot)
    _unrate(MatchSet.objects.filter(entrants__bot=bot))


def _unrate(sets: QuerySet[MatchSet]) -> int:
    rated = sets.filter(rated=True)
    ladders = set(rated.values_list("on_ladder__ladder", flat=True))
    count = rated.update(rated=False)
    Ladder.objects.filter(pk__in=ladders).update(voidings=F("voidings") + 1)
    return count
