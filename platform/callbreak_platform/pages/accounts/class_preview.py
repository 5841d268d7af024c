"""A class list's preview: what it shows, and how its form changes the organiser's choices.

A form can have 1,000 fields and a list 5,000 rows. So the choices so far travel as JSON, and only
the rows of one page have menus. A menu that is left alone sends nothing.
"""

import json
from dataclasses import dataclass, replace
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict
from django.utils.translation import gettext as _

from callbreak_platform.accounts.models import User
from callbreak_platform.class_lists.columns import Column
from callbreak_platform.class_lists.headings import IGNORE
from callbreak_platform.class_lists.lines import IMPORT, NEW, SKIP, Line
from callbreak_platform.class_lists.listed import Listed
from callbreak_platform.class_lists.matching import Match
from callbreak_platform.class_lists.sheets import ENCODINGS
from callbreak_platform.class_lists.words import loose_name, loose_number
from callbreak_platform.names import name_key
from callbreak_platform.pages.shortcuts import PAGE_SIZE
from callbreak_platform.seasons.extensions import OnMove
from callbreak_platform.workflows.class_import import Choices, Outcome

Menu = list[tuple[str, str]]


@dataclass(frozen=True)
class ShownRow:
    line: Line
    match: Match
    listed: Listed | None

    @property
    def is_open(self) -> bool:
        return bool(self.line.problem or self.line.question)

    @property
    def text(self) -> str:
        return " · ".join(filter(None, self.line.cells))[:200]

    @property
    def details(self) -> list[str]:
        line = self.line
        found = [line.roll_number, line.email, "" if self.listed else line.username]
        return [each[:150] for each in dict.fromkeys(found) if each and not line.skipped]

    @property
    def candidates(self) -> list[str]:
        return [_described(user) for user in self.match.near]

    def urgency(self) -> tuple[bool, ...]:
        is_plain = not self.line.answer and not (self.listed and self.listed.notes)
        return not self.is_open, not self.line.skipped, is_plain

    def menu(self) -> Menu:
        line, match = self.line, self.match
        if line.skipped:
            return [("", _("Leave it out")), (IMPORT, _("Import it"))]
        answers = {str(user.pk): _offer(user) for user in match.near}
        if not match.near:
            answers[IMPORT] = _("Import it")
        elif match.can_be_new:
            answers[NEW] = _("It is a new person")
        answers[SKIP] = _("Leave it out")
        if self.is_open:
            if line.problem and not line.answer.isdigit():
                answers.pop(IMPORT, None)
            return [("", _("Choose")), *answers.items()]
        chosen = IMPORT if not match.near else str(match.user.pk) if match.user else NEW
        return _menu(answers, chosen)

    def plain_answer(self) -> str:
        """The one account that an earlier list gave this name and, but for zeros, this number."""
        if not self.line.question or self.line.problem or len(self.match.near) != 1:
            return ""
        one, other = (
            (loose_name(each.real_name), loose_number(each.roll_number))
            for each in (self.line, self.match.near[0])
        )
        is_plain = one == other and one[1] and self.match.near[0].listed_as
        return str(self.match.near[0].pk) if is_plain else ""


def _offer(user: User) -> str:
    return _("It is %(user)s") % {"user": user}


def _described(user: User) -> str:
    return " · ".join(filter(None, [user.username, user.real_name, user.roll_number, user.email]))


def _sample(column: Column, people: list[Line]) -> str:
    cells = (cell for line in people for cell in line.cells[column.number - 1 : column.number])
    return " · ".join(each[:40] for each in list(dict.fromkeys(filter(None, cells)))[:3])


def _menu(labels: dict[str, str], chosen: str) -> Menu:
    others = [(value, label) for value, label in labels.items() if value != chosen]
    return [("", labels.get(chosen, chosen)), *others]


def _column_menu(column: Column) -> Menu:
    if column.doubt:
        return [("", _("Choose")), *column.choices().items()]
    return _menu(column.choices(), column.use)


def with_changes(choices: Choices, sent: QueryDict) -> Choices:
    def menus(prefix: str) -> dict[str, str]:
        names = [name for name in sent if name.startswith(prefix) and sent[name]]
        return {name.removeprefix(prefix): str(sent[name]) for name in names}

    uses = menus("column-")
    # A use that goes to another column leaves the one that had it.
    moved = {use.partition(":")[0] for use in uses.values()}
    columns = {
        number: IGNORE if use.partition(":")[0] in moved else use
        for number, use in choices.columns.items()
    }
    pairs = (each.partition("=") for each in sent.get("all", "").split())
    rows = {**choices.rows, **{line: answer for line, _sign, answer in pairs}, **menus("row-")}
    return replace(choices, columns=columns | uses, rows=rows)


def preview_context(outcome: Outcome, choices: Choices, sent: QueryDict) -> dict[str, Any]:
    listed = {each.line.number: each for each in outcome.people}
    rows = [
        ShownRow(line, outcome.matches.get(line.number, Match()), listed.get(line.number))
        for line in outcome.class_list.lines
    ]
    search = sent.get("q", "").strip()
    found = [row for row in rows if name_key(search) in name_key(" ".join(row.line.cells))]
    paginator = Paginator(sorted(found, key=ShownRow.urgency), PAGE_SIZE)
    people = [row.line for row in rows if not row.line.skipped] or outcome.class_list.lines
    columns = [(x, _sample(x, people), _column_menu(x)) for x in outcome.class_list.columns]
    used = [shown for shown in columns if shown[0].use != IGNORE or shown[0].doubt]
    ready = [each for each in outcome.people if each.line.is_ready]
    return {
        "outcome": outcome,
        "choices": choices,
        "columns_json": json.dumps(choices.columns),
        "rows_json": json.dumps(choices.rows),
        "encoding": ENCODINGS.get(choices.encoding) if outcome.sheet.encoding else "",
        "used": sorted(used, key=lambda shown: not shown[0].doubt),
        "unused": [shown for shown in columns if shown[0].use == IGNORE and not shown[0].doubt],
        "new": sum(each.is_new for each in ready),
        "existing": sum(not each.is_new for each in ready),
        "skipped": sum(bool(row.line.skipped) for row in rows),
        "open_rows": sum(row.is_open for row in rows),
        "open_columns": sum(bool(each.doubt) for each in outcome.class_list.columns),
        "plain": [f"{row.line.number}={x}" for row in rows if (x := row.plain_answer())],
        "search": search,
        "is_long": len(rows) > PAGE_SIZE,
        "page": paginator.get_page(sent.get("page") or sent.get("shown-page")),
        "answers": OnMove.choices,
    }
