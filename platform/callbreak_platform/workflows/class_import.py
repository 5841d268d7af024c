"""Imports a class list: its accounts, and a team for each of its groups. All or nothing."""

from collections import Counter, defaultdict
from itertools import count

from django.db import transaction
from django.db.models import Count

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.class_list import Line, refuse_any
from callbreak_platform.accounts.look_alikes import TakenNames
from callbreak_platform.accounts.matching import Listed, match_lines
from callbreak_platform.accounts.models import ACCOUNTS, ROLL_NUMBERS, SiteSettings, Team, User
from callbreak_platform.locks import lock
from callbreak_platform.names import MAX_NAME_LENGTH, name_key
from callbreak_platform.seasons.extensions import moving_people
from callbreak_platform.seasons.models import Season
from callbreak_platform.workflows import teams


@transaction.atomic
def import_people(
    lines: list[Line], *, preview: bool = False, extensions: str = ""
) -> list[Listed]:
    """A preview does the same work and takes it back, so it cannot differ from the real thing."""
    lock(ACCOUNTS)
    lock(ROLL_NUMBERS)
    with moving_people(extensions):
        people = _import(lines)
    transaction.set_rollback(preview)
    return people


def _import(lines: list[Line]) -> list[Listed]:
    all_teams = list(Team.objects.select_for_update(no_key=True).order_by("pk"))
    people = match_lines(lines)
    changed = [each for each in people if each.applies]
    team_of = _teams_for(changed, all_teams)
    for each in changed:
        if each.is_new:
            each.user.team = team_of[each.line.number]
    old = [each for each in changed if not each.is_new]
    User.objects.bulk_create(each.user for each in changed if each.is_new)
    User.save_all([each.user for each in old], "real_name", "roll_number", "email", "listed_as")
    _move([(each, team_of[each.line.number]) for each in old if each.line.group])
    teams.appoint_captains(list(team_of.values()))
    _require_room(changed)
    return people


def _teams_for(people: list[Listed], all_teams: list[Team]) -> dict[int, Team]:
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
            name = _free_name(each.line.group or each.user.username, taken)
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
    quick, problems = set(bare.values_list("pk", flat=True)), []
    at_once = []
    for each, team in moves:
        each.notes.append(f"Moves from the team {each.user.team}.")
        if each.user.team_id in quick:
            each.user.team, each.user.is_captain = team, False
            at_once.append(each.user)
            continue
        try:
            teams.transfer(each.user, team)
        except InputError as error:
            problems.append(f"Line {each.line.number}: {error}")
    refuse_any(problems)
    User.save_all(at_once, "team", "is_captain")
    Team.objects.filter(pk__in=quick, members=None).delete()
    teams.appoint_captains(list(Team.objects.filter(pk__in=quick)))


def _require_room(people: list[Listed]) -> None:
    limit = SiteSettings.current().team_size
    last_line = {each.user.team_id: each.line for each in people if each.line.group}
    sized = Team.objects.filter(pk__in=last_line).annotate(size=Count("members"))
    refuse_any(
        [
            f"Line {last_line[pk].number}: the group {last_line[pk].group} would have {size} "
            f'members, and a team can have {limit}. Raise "Members in a team" in the site\'s '
            "settings, or remove the Group column."
            for pk, size in sized.filter(size__gt=limit).values_list("pk", "size")
        ]
    )
