"""Fixes who gets a season's credit, at the moment when its entries close.

Every team with a bot gets a roster, since organisers can enter bots after the deadline. Whatever
changes a team first calls `freeze_due_rosters`, so no change can come before the scheduler's turn.
"""

from collections import defaultdict

from django.db.models import Q, QuerySet
from django.utils import timezone

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot
from callbreak_platform.seasons.locking import locked
from callbreak_platform.seasons.models import Entry, Extension, Member, Roster, Season

RosterBot = Roster.bots.through


def freeze_due_rosters() -> None:
    now = timezone.now()
    due = Q(deadline__lte=now) | Q(starts_at__lte=now) | Q(started_at__lte=now)
    ended = Extension.objects.filter(until__lte=now, roster_frozen=False).values("season")
    waiting = Season.objects.filter(due, status__in=Season.NOT_BEGUN)
    for each in waiting.filter(Q(rosters_frozen=False) | Q(pk__in=ended)).order_by("pk"):
        with locked(each) as season:
            match_rosters_to_dates(season)


def match_rosters_to_dates(season: Season) -> None:
    """Freezes them, or lets them go if the entries are open again. The caller holds the lock."""
    closes_at = season.closes_at if season.has_closed else None
    if closes_at and not season.rosters_frozen:
        season.extensions.filter(until__lte=closes_at).update(roster_frozen=True)
        extended = season.extensions.filter(roster_frozen=False).values("team")
        _freeze(season, Bot.objects.filter(team__is_house=False).exclude(team__in=extended))
    elif season.rosters_frozen and not closes_at:
        # The roster of deleted accounts could not be made again.
        living = Member.objects.filter(user__isnull=False).values("roster")
        season.rosters.filter(pk__in=living).delete()
        season.extensions.update(roster_frozen=False)
    if season.rosters_frozen != bool(closes_at):
        season.rosters_frozen = bool(closes_at)
        season.save(update_fields=["rosters_frozen"])
    if closes_at:
        for extension in season.extensions.filter(until__lte=timezone.now(), roster_frozen=False):
            _freeze_late(season, extension)


def release_roster(season: Season, team: int) -> None:
    """For a team whose entries are open again. The caller holds the lock."""
    RosterBot.objects.filter(roster__season=season, bot__team=team).delete()
    season.entries.filter(bot__team=team).update(roster=None)
    season.rosters.filter(bots=None).delete()


def _freeze_late(season: Season, extension: Extension) -> None:
    release_roster(season, extension.team_id)
    # Someone may have left the team with an entry, while its extension ran.
    still_extended = season.extensions.filter(roster_frozen=False).values("team")
    strays = season.entries.filter(roster=None).exclude(bot__team__in=still_extended)
    _freeze(season, Bot.objects.filter(Q(team=extension.team_id) | Q(pk__in=strays.values("bot"))))
    season.rosters.filter(bots__team=extension.team_id).update(extended_until=extension.until)
    extension.roster_frozen = True
    extension.save()


def _freeze(season: Season, bots: QuerySet[Bot]) -> None:
    bots = bots.exclude(pk__in=list(roster_ids(season)))
    bots_of = defaultdict(list)
    for team, bot in bots.values_list("team", "pk"):
        bots_of[team].append(bot)
    teams = Team.objects.filter(pk__in=bots.values("team")).values_list("pk", "name")
    rosters = {pk: Roster(season=season, team_name=name) for pk, name in teams if pk in bots_of}
    Roster.objects.bulk_create(rosters.values())
    RosterBot.objects.bulk_create(
        RosterBot(roster_id=roster.pk, bot_id=bot)
        for team, roster in rosters.items()
        for bot in bots_of[team]
    )
    # Someone who has an entry's result already gets no second one by joining an extended team.
    credited = Member.objects.filter(roster__entries__season=season, user__isnull=False)
    people = User.objects.exclude(pk__in=credited.values("user")).order_by("pk")
    Member.objects.bulk_create(
        Member(roster=rosters[team], user_id=user)
        for team, user in people.values_list("team", "pk")
        if team in rosters
    )
    entries, roster_of = list(season.entries.all()), roster_ids(season)
    for entry in entries:
        entry.roster_id = roster_of.get(entry.bot_id)
    Entry.save_all(entries, "roster")


def roster_ids(season: Season) -> dict[int, int]:
    """By the id of each bot that has a roster."""
    return dict(RosterBot.objects.filter(roster__season=season).values_list("bot", "roster"))


def keeps_work(season: Season) -> bool:
    """Whether it still keeps the source and the grade of someone who has deleted their account."""
    if not (season.rosters_frozen and season.keep_days):
        return False
    return season.kept_until is None or (season.has_begun and timezone.now() < season.kept_until)
