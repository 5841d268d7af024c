"""Imports a class list: its accounts, and a team for each of its groups. All or nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from callbreak_arena.errors import InputError
from callbreak_platform import mail
from callbreak_platform.accounts.look_alikes import TakenNames
from callbreak_platform.accounts.models import ACCOUNTS, ROLL_NUMBERS, SiteSettings, Team, User
from callbreak_platform.class_lists.lines import ClassList, read_class_list
from callbreak_platform.class_lists.listed import Listed, listed_people
from callbreak_platform.class_lists.matching import Match, find_accounts
from callbreak_platform.class_lists.privacy import gives_away, made_name
from callbreak_platform.class_lists.sheets import Sheet, read_sheet
from callbreak_platform.class_lists.words import loose_name
from callbreak_platform.locks import lock
from callbreak_platform.names import MAX_NAME_LENGTH, name_key
from callbreak_platform.seasons.extensions import OnMove, UnansweredError, moving_people
from callbreak_platform.seasons.models import Season
from callbreak_platform.workflows import teams


@dataclass(frozen=True)
class Choices:
    """All that the organiser has said about a file."""

    encoding: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    rows: Mapping[str, str] = field(default_factory=dict)
    extensions: str = ""
    # With this, each person is mailed a link that works for so many days.
    mail_days: int | None = None


@dataclass
class Outcome:
    sheet: Sheet
    class_list: ClassList
    matches: dict[int, Match]
    people: list[Listed]
    about_extensions: str = ""
    is_saved: bool = False
    mailed: int | None = None

    def obstacles(self) -> list[str]:
        """What has to be settled before anybody is imported."""
        found = [
            _('Column %(number)s, "%(heading)s": %(doubt)s')
            % {"number": each.number, "heading": each.heading[:60], "doubt": each.doubt}
            for each in self.class_list.columns
            if each.doubt
        ] + [
            _("Line %(line)s: %(cause)s") % {"line": line.number, "cause": cause}
            for line in self.class_list.lines
            if (cause := line.problem or line.question)
        ]
        if not found and not self.people:
            return [_("No row is a person. Choose the columns that say who each person is.")]
        return [*found, self.about_extensions] if self.about_extensions else found


def import_class_list(by: User, data: bytes, choices: Choices, *, preview: bool) -> Outcome:
    """It saves nothing while there are obstacles.

    A preview does the same work and takes it back, so it cannot differ from the real thing.
    """
    if choices.mail_days:
        mail.require_mail()
    sheet = read_sheet(data, choices.encoding, by)
    try:
        return _attempt(sheet, choices, preview=preview)
    except UnansweredError as question:
        outcome = _attempt(sheet, replace(choices, extensions=OnMove.SHARE), preview=True)
        return replace(outcome, about_extensions=question.for_staff)


def _attempt(sheet: Sheet, choices: Choices, *, preview: bool) -> Outcome:
    class_list = read_class_list(sheet, choices.columns, choices.rows)
    with transaction.atomic():
        lock(ACCOUNTS)
        lock(ROLL_NUMBERS)
        with moving_people(choices.extensions):
            all_teams = list(Team.objects.select_for_update(no_key=True).order_by("pk"))
            everyone = User.objects.select_related("team").order_by("pk")
            matches = find_accounts(class_list.lines, everyone)
            outcome = Outcome(sheet, class_list, matches, listed_people(class_list.lines, matches))
            _save(outcome.people, all_teams)
        outcome.is_saved = not preview and not outcome.obstacles()
        if outcome.is_saved and choices.mail_days:
            outcome.mailed = mail.invite([each.user for each in outcome.people], choices.mail_days)
        transaction.set_rollback(not outcome.is_saved)
    return outcome


def _save(people: list[Listed], all_teams: list[Team]) -> None:
    changed = [each for each in people if each.applies]
    team_of = _teams_for(changed, all_teams, _private_groups(people))
    _note_strangers(people, team_of)
    for each in changed:
        if each.is_new:
            each.user.team = team_of[each.line.number]
    old = [each for each in changed if not each.is_new]
    User.objects.bulk_create(each.user for each in changed if each.is_new)
    User.save_all([each.user for each in old], "real_name", "roll_number", "email", "listed_as")
    _move([(each, team_of[each.line.number]) for each in old if each.line.group])
    teams.appoint_captains(list(team_of.values()))
    _check_room(changed)


def _note_strangers(people: list[Listed], team_of: dict[int, Team]) -> None:
    """Another course's list may have had a `Team 1` too."""
    listed = {each.user.pk for each in people}
    with_others = {team for pk, team in User.objects.values_list("pk", "team") if pk not in listed}
    for each in people:
        team = team_of.get(each.line.number)
        if team and team.pk in with_others and team.pk != each.user.team_id:
            each.notes.append(_("That team has members who are not on this list."))


def _private_groups(people: list[Listed]) -> set[str]:
    """Those that are named after a member, or after anyone else on the list."""
    names = {loose_name(each.user.real_name) for each in people} - {""}
    return {
        name_key(group)
        for each in people
        if (group := each.line.group)
        if gives_away(group, each.user.real_name, each.user.roll_number)
        or (" " in group and loose_name(group) in names)
    }


def _teams_for(people: list[Listed], all_teams: list[Team], private: set[str]) -> dict[int, Team]:
    """By line, for those who are new or have a group. It saves the teams that it makes."""
    taken = TakenNames(team.name for team in all_teams)
    by_group = _teams_to_keep(people, all_teams)
    team_of, new = {}, []
    # Groups first, so that they get their names.
    for each in sorted(people, key=lambda each: not each.line.group):
        group = name_key(each.line.group)
        if not group and not each.is_new:
            continue
        if not group or group not in by_group:
            wanted = each.line.group or each.user.username
            if group in private:
                note = _("Team names are public, and %(name)s would say who is in this one.")
                each.notes.append(note % {"name": wanted})
                wanted = made_name("team", group, taken)
            name = _free_name(wanted, taken)
            by_group[group] = Team(name=name, key=name_key(name), group=group)
            new.append(by_group[group])
        team_of[each.line.number] = by_group[group]
    Team.objects.bulk_create(new)
    return team_of


def _teams_to_keep(people: list[Listed], all_teams: list[Team]) -> dict[str, Team]:
    """By group. A name is not enough: anyone can take it, and teammates read each other's bots."""
    sizes = Counter(User.objects.values_list("team", flat=True))
    going: dict[int, Counter[str]] = defaultdict(Counter)
    for each in people:
        if each.line.group and not each.is_new:
            going[each.user.team_id][name_key(each.line.group)] += 1
    kept = {}
    for team in all_teams:
        size, groups = sizes[team.pk], going[team.pk]
        if team.group and groups.total() - groups[team.group] < size:
            kept[team.group] = team
        elif size and groups[team.key] == size and team.key not in kept:
            Team.objects.filter(pk=team.pk).update(group=team.key)
            kept[team.key] = team
    return kept


def _free_name(wanted: str, taken: TakenNames) -> str:
    name, numbers = wanted[:MAX_NAME_LENGTH], count(2)
    while name in taken:
        name = f"{wanted[: MAX_NAME_LENGTH - 8]} ({next(numbers)})"
    taken.add(name)
    return name


def _move(moves: list[tuple[Listed, Team]]) -> None:
    moves = [(each, team) for each, team in moves if each.user.team_id != team.pk]
    homes = Team.objects.filter(pk__in=[each.user.team_id for each, _ in moves])
    # Most have nothing to bring along, and a class of those is moved in a few queries.
    bare = homes.filter(bots=None, challenges=None)
    bare = bare.exclude(pk__in=Season.invited.through.objects.values("team"))
    quick = set(bare.values_list("pk", flat=True))
    at_once = []
    for each, team in moves:
        each.notes.append(_("Moves from the team %(team)s.") % {"team": each.user.team})
        if each.user.team_id in quick:
            each.user.team, each.user.is_captain = team, False
            at_once.append(each.user)
            continue
        try:
            teams.transfer(each.user, team)
        except InputError as error:
            each.line.problem = str(error)
    User.save_all(at_once, "team", "is_captain")
    Team.objects.filter(pk__in=quick, members=None).delete()
    teams.appoint_captains(list(Team.objects.filter(pk__in=quick)))


def _check_room(people: list[Listed]) -> None:
    limit = SiteSettings.current().team_size
    last_line = {each.user.team_id: each.line for each in people if each.line.group}
    sized = Team.objects.filter(pk__in=last_line).annotate(size=Count("members"))
    for pk, size in sized.filter(size__gt=limit).values_list("pk", "size"):
        last_line[pk].problem = _(
            "The group %(group)s would have %(size)s members, and a team can have %(most)s. Raise "
            '"Members in a team" in the site\'s settings, or do not use that column.'
        ) % {"group": last_line[pk].group, "size": size, "most": limit}
