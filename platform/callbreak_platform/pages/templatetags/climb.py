"""The parts of the climb that several pages show."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django import template
from django.conf import settings
from django.db.models import Max
from django.utils import timezone

from callbreak_arena.league.bosses import BOSSES
from callbreak_platform.accounts.models import is_insider
from callbreak_platform.bots.models import Bot
from callbreak_platform.climb import queries
from callbreak_platform.climb.lessons import LESSONS, Lesson
from callbreak_platform.climb.models import Attempt
from callbreak_platform.ladder.queries import LeaderboardRow

register = template.Library()
register.filter(queries.is_climbing)

# How long a win is celebrated, so that its author still finds it the next morning.
NEWS = timedelta(days=1)


class Rung(NamedTuple):
    lesson: Lesson
    is_beaten: bool
    # The bot's latest against this boss.
    attempt: Attempt | None


@register.inclusion_tag("climb/bosses.html", takes_context=True)
def bosses(context: template.Context, bot: Bot | None) -> dict[str, Any]:
    if bot is None or bot.team.is_house or bot.voided:
        return {}
    beaten, user = queries.beaten_by([bot.pk])[bot.pk], context["request"].user
    latest = Attempt.objects.filter(version__bot=bot).values("boss").annotate(last=Max("pk"))
    found = Attempt.objects.filter(pk__in=latest.values("last"))
    attempts = {each.boss: each for each in found.select_related("version", "ladder", "job")}
    if not (attempts or settings.CLIMB):
        return {}
    own = getattr(user, "team_id", None) == bot.team_id
    win = attempts.get(beaten[-1]) if beaten and own else None
    is_news = win and win.finished_at and win.finished_at > timezone.now() - NEWS
    return {
        "bot": bot,
        "own": own,
        "insider": is_insider(user, bot.team_id),
        "rungs": [Rung(LESSONS[boss], boss in beaten, attempts.get(boss)) for boss in BOSSES],
        "league": LESSONS[beaten[-1]] if beaten else None,
        "next": BOSSES[len(beaten)] if beaten != BOSSES else None,
        "win": win if win and is_news and win.version_id == bot.active_version_id else None,
    }


@register.inclusion_tag("climb/next.html", takes_context=True)
def next_lesson(context: template.Context) -> dict[str, Any]:
    """For the reader's team. One that has beaten every boss keeps the last lesson."""
    boss = queries.next_boss(getattr(context["request"].user, "team_id", None))
    return {
        "lesson": LESSONS[boss or BOSSES[-1]],
        "has_beaten_all": boss is None,
        "is_on": settings.CLIMB,
    }


@register.filter
def with_leagues(rows: Iterable[LeaderboardRow]) -> list[tuple[LeaderboardRow, Lesson | None]]:
    """Each with the lesson of the last boss that its bot has beaten."""
    beaten = queries.beaten_by([row.standing.bot_id for row in rows])
    last = {bot: LESSONS[bosses[-1]] for bot, bosses in beaten.items() if bosses}
    return [(row, last.get(row.standing.bot_id)) for row in rows]


@register.simple_tag
def all_lessons() -> list[Lesson]:
    return [LESSONS[boss] for boss in BOSSES]
