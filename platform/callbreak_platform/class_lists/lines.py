"""Turns each row of a sheet into a person, or says why it is none. No row is dropped unseen."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import User
from callbreak_platform.class_lists import words
from callbreak_platform.class_lists.columns import NAME_PARTS, USES, Column, read_columns
from callbreak_platform.class_lists.headings import HEADER_WITHIN, IGNORE, known_headings
from callbreak_platform.class_lists.privacy import username_gives_away
from callbreak_platform.class_lists.sheets import Row, Sheet
from callbreak_platform.names import clean_name, name_key

MAX_PEOPLE = 5000
MAX_CELL = 150
# What the organiser can answer about a line. The id of an account says that the line means it.
SKIP, IMPORT, NEW = "skip", "import", "new"
IDENTIFIERS = ("username", "roll_number", "email")

_SUM = re.compile(
    r"((grand|sub|class|overall|group) ?)?(totals?|averages?|median)( (students|count|of .*|\d+))?"
    r"|points possible|(standard|std) dev(iation)?|m(ax|in)imum|durchschnitt|gesamt|moyenne"
)
# These are names too.
_SUM_OR_NAME = {"date", "points", "mean", "max", "min", "sum", "count", "avg", "summe"}


@dataclass
class Line:
    number: int
    cells: list[str]
    username: str = ""
    real_name: str = ""
    roll_number: str = ""
    email: str = ""
    group: str = ""
    # The cell for its group, if that names none, as `N/A` does.
    no_group: str = ""
    # The organiser's, if there is one.
    answer: str = ""
    # Each of these is a sentence, or empty: why it is left out, what is wrong, what is unclear.
    skipped: str = ""
    problem: str = ""
    question: str = ""

    @property
    def is_ready(self) -> bool:
        return not (self.skipped or self.problem or self.question)

    @property
    def is_identified(self) -> bool:
        return bool(self.username or self.roll_number or self.email)

    @property
    def public_username(self) -> str:
        """Empty if the list's would say who this is. That one still finds an account."""
        mailbox = self.email.partition("@")[0]
        name = self.real_name or (mailbox if words.is_like_a_full_name(mailbox) else "")
        is_private = username_gives_away(self.username, name, self.roll_number)
        # The list may lack the name, or spell it in another way or alphabet.
        is_a_name = words.is_like_a_full_name(self.username, "." if self.real_name else "._-")
        # If it is all that tells whose account this is, the organiser is asked about its column.
        has_more = self.real_name or self.roll_number or self.email
        return "" if is_private or (is_a_name and has_more) else self.username

    @property
    def digest(self) -> str:
        """Accounts store it, so it must stay the same from release to release."""
        fields = [self.username, self.real_name, self.roll_number, self.email, self.group]
        return sha256(json.dumps(fields).encode()).hexdigest()


@dataclass(frozen=True)
class ClassList:
    # None if no row has a heading that is known.
    header: Row | None
    columns: list[Column]
    # Every other row.
    lines: list[Line]


def read_class_list(
    sheet: Sheet, columns: Mapping[str, str] | None = None, answers: Mapping[str, str] | None = None
) -> ClassList:
    """`columns` has uses by heading or number, and `answers` has answers by line number."""
    header, is_known = _header(sheet.rows)
    top = header.number if header else 0
    headings = header.cells if header else []
    body = [row for row in sheet.rows if row.number > top and row.cells != headings]
    if not body:
        raise InputError(_("The file has nobody in it: there is no row under its headings."))
    width = max(len(headings), *(len(row.cells) for row in body))
    found = read_columns(header, body, width, columns or {})
    used = [column for column in found if column.use != IGNORE]
    lines = [_line(row, used) for row in sheet.rows if row is not header or not is_known]
    _leave_out(lines, header)
    _apply(answers or {}, lines)
    if sum(not line.skipped for line in lines) > MAX_PEOPLE:
        raise InputError(
            _("A class list can have %(most)s people. Split this one.")
            % {"most": f"{MAX_PEOPLE:,}"}
        )
    if sheet.delimiter and header and is_known:
        _find_split_cells(lines, header, found, sheet.delimiter)
    _find_doubles([line for line in lines if not line.skipped and not line.problem])
    return ClassList(header if is_known else None, found, lines)


def _header(rows: list[Row]) -> tuple[Row | None, bool]:
    """The row with the most known headings. Or else the first full row, unless it is a person."""
    top = rows[:HEADER_WITHIN]
    best = max(top, key=lambda row: known_headings(row.cells), default=None)
    if best is None or known_headings(best.cells):
        return best, True
    usual = Counter(len(row.cells) for row in top).most_common(1)[0][0]
    first = next(row for row in top if len(row.cells) >= usual)
    is_person = any(words.has_address(x) or re.search(r"^\d+$|\d{3}", x) for x in first.cells)
    return None if is_person else first, False


def _line(row: Row, columns: list[Column]) -> Line:
    cell = dict.fromkeys(USES, "")
    # One that is cut here is refused below. Only a list of groups may be long.
    for each in columns:
        cell[each.holds] = row.cell(each.number)[: None if each.holds == "group" else 2 * MAX_CELL]
    line = Line(row.number, row.cells, real_name=_name(*(cell[part] for part in NAME_PARTS)))
    for field in IDENTIFIERS:
        # Brightspace marks a cell as text with `#`.
        setattr(line, field, "" if words.is_nothing(cell[field]) else cell[field].removeprefix("#"))
    groups = [x for each in columns if each.holds == "group" for x in each.groups_in(cell["group"])]
    line.no_group = "" if groups else cell["group"]
    try:
        _check_cells(line, groups)
        _sort_identifiers(line)
        line.group = clean_name(groups[0]) if groups else ""
    except InputError as error:
        line.problem = str(error)
    return line


def _name(*parts: str) -> str:
    full, first, middle, last = (part if words.words_of(part) else "" for part in parts)
    if full and set(words.words_of(f"{first} {last}")) <= set(words.words_of(full)):
        return full
    # What was taken for the full name lacks a part, so it is the other part.
    return " ".join(filter(None, [first or full, middle, last or (first and full)]))


def _check_cells(line: Line, groups: list[str]) -> None:
    for value in (line.real_name, line.username, line.roll_number, line.email):
        if len(value) > MAX_CELL:
            raise InputError(_("A cell has more than %(most)s characters.") % {"most": MAX_CELL})
        if any(unicodedata.category(each) == "Cc" for each in value):
            raise InputError(_("A cell holds a control character. Is the encoding right?"))
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", line.roll_number, re.IGNORECASE):
        raise InputError(
            _("The spreadsheet has shortened the roll number to %(number)s. Format it as text.")
            % {"number": line.roll_number}
        )
    if len(groups) > 1:
        raise InputError(
            _('A person can be in one team, and this one is in "%(one)s" and "%(other)s".')
            % {"one": groups[0][:60], "other": groups[1][:60]}
        )


def _sort_identifiers(line: Line) -> None:
    """A login or an id may be an address or a number. It is kept, where only organisers see it."""
    if not line.email:
        line.email = next(filter(words.has_address, [line.username, line.roll_number]), "")
    is_number = line.username.isdigit() or words.is_like_a_roll_number(line.username)
    if is_number and not line.roll_number and not line.public_username:
        line.roll_number = line.username
    try:
        if line.email:
            validate_email(line.email)
    except ValidationError:
        raise InputError(_('"%(cell)s" is not an email address.') % {"cell": line.email}) from None
    line.username = User.normalize_username(line.username)
    try:
        if line.public_username:
            User._meta.get_field("username").clean(line.username, None)
    except ValidationError as error:
        refusal = _('"%(cell)s" cannot be used.') % {"cell": line.username}
        raise InputError(" ".join([refusal, *error.messages])) from None


def _leave_out(lines: list[Line], header: Row | None) -> None:
    lengths = Counter(len(line.roll_number) for line in lines if line.roll_number)
    usual_length = lengths.most_common(1)[0][0] if lengths else None
    for line in lines:
        if header and line.number < header.number:
            line.skipped = _("It is above the headings.")
        elif header and line.cells == header.cells:
            line.skipped = _("It looks like a row of headings.")
        else:
            line.skipped = _why_no_person(line, len(line.roll_number) == usual_length)
    people = [line for line in lines if not line.skipped]
    known = [line.number for line in people if line.is_identified]
    for line in people if len(known) * 2 > len(people) else []:
        if not known[0] <= line.number <= known[-1]:
            line.question = _("Unlike the others, it has only a name. Is it a person?")


def _why_no_person(line: Line, has_usual_number: bool) -> str:
    if not line.real_name and not line.is_identified:
        return _("It has no name, roll number, address or username.")
    is_canvas_test = words.loose_name(line.real_name) == "student test" and (
        re.fullmatch("[0-9a-f]{32,}", line.username) or not line.is_identified
    )
    if is_canvas_test or line.username.endswith("_previewuser"):
        return _("It is the gradebook's test student.")
    if words.has_address(line.email):
        return ""
    if line.cells[0].startswith("# ") and not has_usual_number:
        return _("It is a comment.")
    own = (line.real_name, *(getattr(line, field) for field in IDENTIFIERS))
    labels = [" ".join(words.words_of(cell)) for cell in own if any(map(str.isalpha, cell))]
    if not labels and not has_usual_number:
        labels = [" ".join(words.words_of(line.cells[0]))]
    sums = [_SUM.fullmatch(x) or (x in _SUM_OR_NAME and not has_usual_number) for x in labels]
    return _("It looks like a sum or a label, not a person.") if sums and all(sums) else ""


def _apply(answers: Mapping[str, str], lines: list[Line]) -> None:
    by_number = {str(line.number): line for line in lines}
    for number, answer in answers.items():
        if number not in by_number:
            raise InputError(_("The list has no row on line %(line)s.") % {"line": number[:20]})
        if answer not in (SKIP, IMPORT, NEW) and not re.fullmatch("[0-9]{1,18}", answer):
            raise InputError(
                _('The answer for line %(line)s must be "skip", "import", "new" or an account id.')
                % {"line": number}
            )
        line = by_number[number]
        line.answer, line.question = answer, ""
        line.skipped = _("You left it out.") if answer == SKIP else ""
        if not line.real_name and not line.is_identified:
            line.problem = _("It has no name, roll number, address or username.")
    for line in lines:
        if line.skipped:
            line.problem = ""


def _find_split_cells(lines: list[Line], header: Row, columns: list[Column], sign: str) -> None:
    """A delimiter in a cell that is not quoted moves all later cells into the wrong columns."""
    people = [line for line in lines if not line.skipped]
    used = [column.number for column in columns if column.use != IGNORE]
    for line in people:
        if len(line.cells) > max(header.width, *used, 0):
            line.problem = _(
                'It has more cells than the headings. Quote each cell that holds "%(sign)s".'
            ) % {"sign": sign}


def _find_doubles(lines: list[Line]) -> None:
    first: dict[tuple[str, str], int] = {}
    for line in lines:
        marks = [
            (field, name_key(value)) for field in IDENTIFIERS if (value := getattr(line, field))
        ]
        if line.real_name:
            alike = words.loose_number(line.roll_number) or line.email or line.username
            marks.append((words.loose_name(line.real_name), alike))
        for field, value in marks:
            earlier = first.setdefault((field, value), line.number)
            if earlier != line.number and not line.problem:
                line.problem = _double(field) % {
                    "value": getattr(line, field if field in IDENTIFIERS else "real_name"),
                    "line": earlier,
                }


def _double(field: str) -> str:
    return {
        "username": _("The username %(value)s is on line %(line)s too."),
        "roll_number": _("The roll number %(value)s is on line %(line)s too."),
        "email": _("The address %(value)s is on line %(line)s too."),
    }.get(field, _("%(value)s is on line %(line)s too, and nothing tells the two apart."))
