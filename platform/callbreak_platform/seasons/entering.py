"""Entering bots in a season, and taking them out again before it starts."""

from django.core.exceptions import PermissionDenied

from callbreak_platform.accounts.models import User, is_insider
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.seasons.acts import locked, log, require_status
from callbreak_platform.seasons.checks import check_entries
from callbreak_platform.seasons.models import Entry, Season
from callbreak_platform.seasons.planning import require_room
from callbreak_sandbox.errors import InputError

ENTERABLE = (Bot.Status.ACTIVE, Bot.Status.PENDING)


def enter(user: User, season: Season, bot: Bot) -> Entry:
    """Staff can enter a bot for its team."""
    if not is_insider(user, bot.team_id):
        raise PermissionDenied(f"{bot.name} belongs to another team.")
    if bot.team.is_house:
        raise InputError("House bots fill short tables, and cannot be entered.")
    if bot.status not in ENTERABLE:
        raise InputError(f"{bot.name} is {bot.status}. Upload a version that passes its trial.")
    with locked(season) as season:
        if season.entry_problem:
            raise InputError(season.entry_problem)
        if season.entries.filter(bot=bot).exists():
            raise InputError(f"{bot.name} is entered already.")
        if season.entries.filter(bot__team=bot.team_id).count() >= season.entries_per_team:
            raise InputError(
                f"A team can have {season.entries_per_team} of this season's entries, and "
                f"{bot.team} has that many. Withdraw one first."
            )
        require_room(season, season.entries.count() + 1)
        if bot.team_id != user.team_id:
            log(season, user, f"Entered {bot.name}.")
        entry = season.entries.create(bot=bot)
        check_entries(season, bot.team_id)
        return entry


def enter_every_team(user: User, season: Season) -> None:
    """For each team with no entry: the bot with its latest passing upload, or else one on trial.

    It works after the deadline too, since later uploads do not count anyway.
    """
    with locked(season) as season:
        require_status(season, "entered", Season.Status.OPEN)
        uploads = Version.objects.filter(
            bot__status__in=ENTERABLE, bot__team__is_house=False, held=False
        ).exclude(bot__team__in=season.entries.values("bot__team"))
        if season.deadline:
            uploads = uploads.filter(created_at__lt=season.deadline)
        latest: dict[int, int] = {}
        for statuses in (Version.UNDECIDED, [Version.Status.PASSED]):
            latest.update(
                uploads.filter(status__in=statuses).order_by("pk").values_list("bot__team", "bot")
            )
        require_room(season, season.entries.count() + len(latest))
        Entry.objects.bulk_create(Entry(season=season, bot_id=bot) for bot in latest.values())
        log(season, user, f"Entered every team that had a bot and no entry: {len(latest)} in all.")
        check_entries(season)


def take_out(user: User, season: Season, entry: Entry, reason: str) -> None:
    """Before the start, under the season's lock. Nothing is kept of the entry."""
    if entry.bot.team_id != user.team_id or season.entry_problem:
        log(season, user, f"Withdrew {entry.bot.name} before the start. {reason}".strip())
    entry.delete()
