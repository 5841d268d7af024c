"""Whose work, and which version, counts for each person."""

from collections import defaultdict
from dataclasses import dataclass

from callbreak_platform.accounts.models import User
from callbreak_platform.bots.models import Version
from callbreak_platform.seasons.checks import choices
from callbreak_platform.seasons.models import Entry, Member, Season
from callbreak_platform.seasons.rosters import freeze_due_rosters, roster_ids

# A `Member` stands for an account that has been deleted.
Person = User | Member


@dataclass(frozen=True)
class Work:
    entry: Entry
    # Before play begins, the one that would play.
    version: Version | None

    @property
    def takes_part(self) -> bool:
        return self.version is not None and (
            self.entry.version is not None or self.entry.state == Entry.State.PLAYING
        )


def counted_work(season: Season) -> dict[Person, list[Work]]:
    """The entries of one team for each person. Someone with no entry is not in it.

    A person who changed teams after the deadline can be on several rosters. Of those with an entry
    that takes part, the one under their own extension counts, or else the earliest.
    """
    freeze_due_rosters()
    chosen = choices(season) if season.status in Season.NOT_BEGUN else {}
    of_roster: dict[int, list[Work]] = defaultdict(list)
    of_team: dict[int, list[Work]] = defaultdict(list)
    for entry in season.entries.select_related("version", "roster", "bot__team"):
        work = Work(
            entry, chosen[entry.bot_id].version if entry.bot_id in chosen else entry.version
        )
        (of_roster[entry.roster_id] if entry.roster_id else of_team[entry.bot.team_id]).append(work)

    offers: list[tuple[bool, Person, list[Work]]] = []
    deleted: dict[object, Member] = {}
    of_roster |= _of_leavers(season, of_team)
    members = Member.objects.filter(roster__in=of_roster).select_related("user")
    for member in members.order_by("roster__is_open", "roster", "pk"):
        person = member.user or deleted.setdefault(member.deleted_account, member)
        offers.append((member.has_extension, person, of_roster[member.roster_id]))
    extended = set(season.extensions.values_list("user", flat=True))
    for user in User.objects.filter(team__in=of_team).order_by("pk"):
        offers.append((user.pk in extended, user, of_team[user.team_id]))

    counted: dict[Person, list[Work]] = {}
    offers.sort(key=lambda offer: not offer[0])
    for _, person, works in offers:
        if taking_part := [work for work in works if work.takes_part]:
            counted.setdefault(person, taking_part)
    for _, person, works in offers:
        counted.setdefault(person, works)
    return counted


def _of_leavers(season: Season, of_team: dict[int, list[Work]]) -> dict[int, list[Work]]:
    """By open roster. Whoever left after the deadline gets what the extended team hands in."""
    frozen = roster_ids(season)
    waiting = season.rosters.filter(is_open=True).values_list("pk", "bots", "bots__team")
    return {
        roster: of_team[team]
        for roster, bot, team in waiting.order_by("bots")
        if bot not in frozen and team in of_team
    }
