"""Fixes who gets a season's credit, at the moment when its entries close.

Every team with a bot gets a roster, since organisers can enter bots after the deadline. Whatever
changes a team first calls `freeze_due_rosters`, so no change can come before the scheduler's turn.
"""

from collections import defaultdict

from django.db.models import Q
from django.utils import timezone

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot
from callbreak_platform.seasons.locking import locked
from callbreak_platform.seasons.models import Entry, Member, Roster, Season

RosterBot = Roster.bots.through


def freeze_due_rosters() -> None:
    now = timezone.now()
    due = Q(deadline__lte=now) | Q(starts_at__lte=now) | Q(started_at__lte=now)
    waiting = Season.objects.filter(due, status__in=Season.NOT_BEGUN, rosters_frozen=False)
    for each in waiting.order_by("pk"):
        with locked(each) as season:
            match_rosters_to_dates(season)


def match_rosters_to_dates(season: Season) -> None:
    """Freezes them, or lets them go if the entries are open again. The caller holds the lock."""
    if season.has_closed == season.rosters_frozen:
        return
    if season.has_closed:
        _freeze(season)
    else:
        # The roster of deleted accounts could not be made again.
        living = Member.objects.filter(user__isnull=False).values("roster")
        season.rosters.filter(pk__in=living).delete()
    season.rosters_frozen = season.has_closed
    season.save(update_fields=["rosters_frozen"])


def _freeze(season: Season) -> None:
    bots = Bot.objects.filter(team__is_house=False).exclude(pk__in=list(roster_ids(season)))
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
    Member.objects.bulk_create(
        Member(roster=rosters[team], user_id=user)
        for team, user in User.objects.order_by("pk").values_list("team", "pk")
        if team in rosters
    )
    entries, roster_of = list(season.entries.all()), roster_ids(season)
    for entry in entries:
        entry.roster_id = roster_of.get(entry.bot_id)
    Entry.save_all(entries, "roster")


def roster_ids(season: Season) -> dict[int, int]:
    """By the id of each bot that has a roster."""
    return dict(RosterBot.objects.filter(roster__season=season).values_list("bot", "roster"))
