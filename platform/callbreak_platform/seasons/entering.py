"""Entering bots in a season, and taking them out again before it starts."""

from django.core.exceptions import PermissionDenied

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import User, is_insider
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.seasons.checks import check_entries
from callbreak_platform.seasons.locking import locked, log, require_status
from callbreak_platform.seasons.models import Entry, Season
from callbreak_platform.seasons.planning import require_room
from callbreak_platform.seasons.rosters import match_rosters_to_dates, roster_ids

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
        if bot.pk in season.baseline_bots():
            raise InputError(f"{bot.name} is a baseline of this season, so it cannot be entered.")
        if season.playing_entries().filter(bot=bot).exists():
            raise InputError(f"{bot.name} is entered already.")
        if season.entries.filter(bot=bot).exists():
            raise InputError(f"{bot.name} was taken out of this season for good.")
        if (
            season.playing_entries().filter(bot__team=bot.team_id).count()
            >= season.entries_per_team
        ):
            raise InputError(
                f"A team can have {season.entries_per_team} of this season's entries, and "
                f"{bot.team} has that many. Withdraw one first."
            )
        require_room(season, season.playing_entries().count() + 1)
        if bot.team_id != user.team_id:
            log(season, user, f"Entered {bot.name}.")
        entry = season.entries.create(bot=bot)
        check_entries(season, bot.team_id)
        return entry


def enter_every_team(user: User, season: Season) -> str:
    """It works after the deadline too, for the teams and uploads as they were then."""
    with locked(season) as season:
        require_status(season, "entered", Season.Status.OPEN)
        match_rosters_to_dates(season)
        bots, roster_of = bots_to_enter(season), roster_ids(season)
        require_room(season, season.playing_entries().count() + len(bots))
        Entry.objects.bulk_create(
            Entry(season=season, bot_id=bot, roster_id=roster_of.get(bot)) for bot in bots
        )
        text = f"Entered every team that had a bot and no entry: {len(bots)} in all."
        log(season, user, text)
        check_entries(season)
        return text


def bots_to_enter(season: Season) -> list[int]:
    """For each team with no entry: the bot with its latest passing upload, or else one on trial.

    An entry that was taken out counts as an entry here.
    """
    team_of = roster_ids(season)
    if not season.rosters_frozen:
        team_of = dict(Bot.objects.filter(team__is_house=False).values_list("pk", "team"))
    entered = {team_of.get(bot) for bot in season.entries.values_list("bot", flat=True)}
    uploads = Version.objects.filter(bot__status__in=ENTERABLE, held=False).order_by("pk")
    uploads = uploads.exclude(bot__in=season.baseline_bots())
    if season.closes_at:
        uploads = uploads.filter(created_at__lt=season.closes_at)
    latest = {
        team_of[bot]: bot
        for statuses in (Version.UNDECIDED, [Version.Status.PASSED])
        for bot in uploads.filter(status__in=statuses).values_list("bot", flat=True)
        if bot in team_of and team_of[bot] not in entered
    }
    return list(latest.values())


def take_out(user: User, season: Season, entry: Entry, reason: str) -> str:
    """Before the start, under the season's lock.

    A team that withdraws its own entry while the entries are open can enter it again.
    """
    playing = season.playing_entries().filter(pk=entry.pk)
    if not playing.exists():
        raise InputError(f"{entry.bot.name} is withdrawn already.")
    if entry.bot.team_id == user.team_id and not season.entry_problem:
        playing.delete()
        return f"Withdrew {entry.bot.name}. You can enter it again until the entries close."
    playing.update(state=Entry.State.WITHDRAWN)
    log(season, user, f"Withdrew {entry.bot.name} before the start. {reason}".strip())
    return f"Withdrew {entry.bot.name} of {entry.team_name}, for good."
