"""Which bosses have been beaten, and which is next.

A *height* is how many bosses lie behind a bot or a team. A win counts for the bosses below it too.
It belongs to the bot, so it stays through new versions and ladders, and goes with it to a new team.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.conf import settings
from django.db.models import QuerySet

from callbreak_arena.league.bosses import BOSSES
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.climb.models import Attempt
from callbreak_platform.jobs.models import Job
from callbreak_platform.ladder.models import Ladder

Result = Attempt.Result


class Due(NamedTuple):
    version: Version
    boss: str


def wins() -> QuerySet[Attempt]:
    return Attempt.objects.filter(result=Result.WON, version__bot__voided=False)


def _heights(whose: str, ids: Collection[int]) -> defaultdict[int, int]:
    found: defaultdict[int, int] = defaultdict(int)
    for owner, boss in wins().filter(**{f"{whose}__in": ids}).values_list(whose, "boss"):
        found[owner] = max(found[owner], BOSSES.index(boss) + 1)
    return found


def beaten_by(bots: Collection[int]) -> dict[int, list[str]]:
    """Weakest first."""
    heights = _heights("version__bot", bots)
    return {bot: BOSSES[: heights[bot]] for bot in bots}


def next_boss(team: int | None) -> str | None:
    """None for a team that has beaten them all. With no team, the first."""
    height = _heights("version__bot__team", [team])[team] if team else 0
    return BOSSES[height] if height < len(BOSSES) else None


def climbers() -> QuerySet[Bot]:
    if not settings.CLIMB:
        return Bot.objects.none()
    return Bot.objects.filter(
        active_version__isnull=False, team__is_house=False, team__suspended=False
    )


def due_attempts(bots: Iterable[Bot], ladder: Ladder) -> list[Due]:
    """What each of these should play next, if it is not playing and has not come to a stop."""
    active = [(bot, bot.active_version) for bot in bots if bot.active_version]
    own = _heights("version__bot", [bot.pk for bot, _ in active])
    teams = _heights("version__bot__team", [bot.team_id for bot, _ in active])
    results: defaultdict[int, dict[str, str]] = defaultdict(dict)
    attempts = Attempt.objects.filter(ladder=ladder, version__in=[each for _, each in active])
    for version_id, played, result in attempts.values_list("version", "boss", "result"):
        results[version_id][played] = result
    return [
        Due(version, boss)
        for bot, version in active
        if (boss := _boss_for(results[version.pk], own[bot.pk], teams[bot.team_id]))
    ]


def _boss_for(results: dict[str, str], own: int, team: int) -> str | None:
    """The team's next boss. A version that loses to it may still earn its bot a lower league."""
    if set(results.values()) - {Result.WON, Result.LOST}:
        return None
    losses = [BOSSES.index(boss) for boss, result in results.items() if result == Result.LOST]
    ceiling = min(losses, default=len(BOSSES))
    return next((BOSSES[height] for height in (team, own) if height < ceiling), None)


def is_climbing(bot: Bot | None) -> bool:
    """Whether it is playing a boss, or is about to."""
    if bot is None or bot.active_version_id is None:
        return False
    under_way = Attempt.objects.filter(
        version=bot.active_version_id, job__status__in=[Job.Status.QUEUED, Job.Status.RUNNING]
    )
    itself = climbers().filter(pk=bot.pk).select_related("active_version")
    # It looks twice, since the scheduler may start an attempt in between.
    return under_way.exists() or bool(due_attempts(itself, Ladder.current())) or under_way.exists()
