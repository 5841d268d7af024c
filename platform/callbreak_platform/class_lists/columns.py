"""Says what each column is used as: as the organiser chose, or else by its heading and cells."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from callbreak_arena.errors import InputError
from callbreak_platform.class_lists import words
from callbreak_platform.class_lists.headings import IGNORE, meaning
from callbreak_platform.class_lists.sheets import Row
from callbreak_platform.names import name_key

USES: dict[str, Any] = {
    "real_name": gettext_lazy("Full name"),
    "first_name": gettext_lazy("First name"),
    "middle_name": gettext_lazy("Middle name"),
    "last_name": gettext_lazy("Last name"),
    "roll_number": gettext_lazy("Roll number"),
    "email": gettext_lazy("Email address"),
    "username": gettext_lazy("Username (public)"),
    "group": gettext_lazy("Team (public)"),
    IGNORE: gettext_lazy("Not used"),
}
NAME_PARTS = ("real_name", "first_name", "middle_name", "last_name")
# `group:Team` takes from each cell the group that begins with "Team", and `group:!Lab` the other.
_SOME_GROUPS = re.compile(r"group:!?[^!].*")
_BY_CELLS = 100
_KINDS_OFFERED = 6
_NO_GROUP = re.compile(
    r"no (group|team)s?|not (in a group|assigned)|un(assigned|grouped)|individual|solo|alone",
    re.IGNORECASE,
)


@dataclass
class Column:
    number: int
    heading: str
    # Those under the heading that are not empty.
    cells: list[str]
    use: str = IGNORE
    # Why the organiser has to choose its use. Until then, `use` is the best guess.
    doubt: str = ""

    @property
    def holds(self) -> str:
        return self.use.partition(":")[0]

    @property
    def title(self) -> str:
        return self.heading[:60] or _("Column %(number)s") % {"number": self.number}

    def choices(self) -> dict[str, str]:
        found = dict(USES)
        for kind in _kinds_of_group(self) if self.holds == "group" else []:
            named = {"word": kind}
            found[f"group:{kind}"] = _('Team: the group that begins "%(word)s"') % named
            found[f"group:!{kind}"] = _('Team: the group that does not begin "%(word)s"') % named
        return found

    def groups_in(self, cell: str) -> list[str]:
        """Those that stand for teams."""
        wanted = name_key(self.use.partition(":")[2])
        groups = [
            group
            for group in (_parts(cell) if wanted else [cell])
            if not words.is_nothing(group) and not _NO_GROUP.fullmatch(group)
        ]
        start, is_other = wanted.removeprefix("!"), wanted.startswith("!")
        return [group for group in groups if name_key(group).startswith(start) != is_other]


def read_columns(
    header: Row | None, rows: list[Row], width: int, chosen: Mapping[str, str]
) -> list[Column]:
    """`chosen` gives a use by a column's heading, or by its number from 1."""
    columns = [
        Column(n, header.cell(n) if header else "", [x for row in rows if (x := row.cell(n))])
        for n in range(1, width + 1)
    ]
    uses = {_column(columns, key).number: _checked(use) for key, use in chosen.items()}
    for number, use in uses.items():
        columns[number - 1].use = use
    taken = Counter(column.holds for column in columns if column.use != IGNORE)
    for column in columns:
        if taken[column.holds] > 1:
            column.doubt = _("Another column has the same use. Change one of them.")
    _guess([column for column in columns if column.number not in uses], set(taken), rows)
    for column in columns:
        if column.use == "username" and column.number not in uses:
            _doubt_logins(column, columns, rows)
    return columns


def _column(columns: list[Column], key: str) -> Column:
    by_number = [each for each in columns if str(each.number) == key]
    found = by_number or [each for each in columns if name_key(each.heading) == name_key(key)]
    if len(found) != 1:
        raise InputError(
            _('The list has no single column "%(name)s". Give its number, from 1 to %(last)s.')
            % {"name": key[:60], "last": len(columns)}
        )
    return found[0]


def _checked(use: str) -> str:
    if use not in USES and not _SOME_GROUPS.fullmatch(use):
        raise InputError(
            _('A column cannot be used as "%(use)s". The uses are: %(uses)s.')
            % {"use": use[:60], "uses": ", ".join(USES)}
        )
    return use


def _guess(columns: list[Column], taken: set[str], rows: list[Row]) -> None:
    claims: dict[str, list[tuple[int, Column]]] = defaultdict(list)
    for column in columns:
        if claim := _claim(column):
            claims[claim[0]].append((claim[1], column))
    has_name = bool({*claims, *taken} & set(NAME_PARTS))
    for use in claims.keys() - taken - {IGNORE}:
        best, *others = (column for _, column in sorted(claims[use], key=lambda each: each[0]))
        best.use = use
        if use == "group":
            _doubt_group(best, others, rows)
    _share_out_name({each.use: each for each in columns})
    unknown = [each for each in columns if not _claim(each)]
    if "roll_number" not in {*claims, *taken}:
        doubt = _("Its cells look like roll numbers, but its heading does not say so.")
        _suspect(unknown, words.is_like_a_roll_number, "roll_number", doubt)
    if not has_name:
        doubt = _("Its cells look like names, but its heading does not say so.")
        _suspect(unknown, words.is_like_a_name, "real_name", doubt)


def _share_out_name(by_use: dict[str, Column]) -> None:
    """A plain `Name` is the first name beside `Surname`, and the last beside `Vorname`."""
    parts = by_use.keys() & {"first_name", "last_name"}
    name = by_use.get("real_name")
    if name and len(parts) == 1 and not _mostly(name.cells, words.is_like_a_name):
        (name.use,) = {"first_name", "last_name"} - parts


def _claim(column: Column) -> tuple[str, int] | None:
    """A use and its rank. Cells that plainly hold something else overrule the heading."""
    cells = [cell for cell in column.cells[:200] if not words.is_nothing(cell)]
    said = meaning(column.heading)
    use = said[0] if said else ""
    if not cells:
        return IGNORE, 0
    is_anothers = use == IGNORE and "contact" not in name_key(column.heading)
    if use not in ("email", "group") and not is_anothers and _mostly(cells, words.has_address):
        return "email", _BY_CELLS
    if use == "real_name" and _mostly(cells, words.is_like_a_roll_number):
        return "roll_number", _BY_CELLS
    if use == "roll_number" and _mostly(cells, words.is_like_a_name):
        return "real_name", _BY_CELLS
    return said


def _mostly(cells: list[str], test: Callable[[str], bool]) -> bool:
    return sum(map(test, cells)) > 0.75 * len(cells)


def _suspect(columns: list[Column], test: Callable[[str], bool], use: str, doubt: str) -> None:
    for column in columns:
        are_distinct = len(set(column.cells)) > 0.75 * len(column.cells)
        if column.use == IGNORE and are_distinct and _mostly(column.cells, test):
            column.use, column.doubt = use, doubt
            return


def _doubt_logins(column: Column, columns: list[Column], rows: list[Row]) -> None:
    """A login that is all that a row has cannot be dropped, or nobody could tell whose it is."""
    others = [x.number for x in columns if x.use in (*NAME_PARTS, "roll_number", "email")]
    for row in rows:
        login = row.cell(column.number)
        has_more = any(not words.is_nothing(row.cell(number)) for number in others)
        if words.is_like_a_full_name(login.removeprefix("#")) and not has_more:
            column.doubt = _(
                'Usernames are public, and "%(cell)s" looks like a real name. To keep it private, '
                "use this column as the full name."
            ) % {"cell": login[:60]}
            return


def _doubt_group(column: Column, others: list[Column], rows: list[Row]) -> None:
    """Teammates read each other's bots, so teams are never made on a guess."""
    for other in others:
        pairs = {(row.cell(column.number), row.cell(other.number)) for row in rows}
        if not len(pairs) == len(dict(pairs)) == len({second for _, second in pairs}):
            column.doubt = _(
                'The column "%(other)s" puts people in other groups. Which one has the teams?'
            ) % {"other": other.title}
    if kinds := _kinds_of_group(column):
        likely = next((each for each in kinds if name_key(each) == "team"), kinds[0])
        column.use = f"group:{likely}"
        column.doubt = _(
            'It lists several groups for one person, as in "%(cell)s". Which of them are teams?'
        ) % {"cell": max(column.cells, key=lambda cell: len(_parts(cell)))[:60]}


def _kinds_of_group(column: Column) -> list[str]:
    """The words that groups begin with, commonest first, if cells list several groups."""
    lists = [_parts(cell) for cell in dict.fromkeys(column.cells)]
    groups = Counter(group for each in lists for group in each)
    is_plural = words.words_of(column.heading)[-1:] in (["groups"], ["teams"], ["gruppen"])
    # One team may be called "Veni, Vidi, Vici". Then none of those words is found elsewhere.
    several = [each for each in lists if len(each) > 1]
    if not any(is_plural or groups[group] > 1 for each in several for group in each):
        return []
    kinds = Counter(re.split(r"(?<=.)[\s\d_-]", group)[0][:30] for group in groups)
    return [kind for kind, _ in kinds.most_common(_KINDS_OFFERED)]


def _parts(cell: str) -> list[str]:
    return [part for each in re.split("[,;]", cell) if (part := each.strip())]
