"""What goes into each row, and who is left over. Nothing of the file is stored."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from callbreak_arena.errors import InputError
from callbreak_arena.replays.rows import as_text
from callbreak_platform.accounts.models import User
from callbreak_platform.accounts.real_names import plain, team_label
from callbreak_platform.budget.costs import Cost
from callbreak_platform.budget.meter import metered
from callbreak_platform.class_lists.columns import Column
from callbreak_platform.class_lists.headings import IGNORE, meaning
from callbreak_platform.class_lists.lines import ClassList, Line, read_class_list
from callbreak_platform.class_lists.sheets import Sheet, read_sheet
from callbreak_platform.gradebooks.students import Student, find_students
from callbreak_platform.gradebooks.text_files import decimal_sign, write_text
from callbreak_platform.gradebooks.workbooks import check_workbook, write_workbook
from callbreak_platform.names import clean_name, name_key
from callbreak_platform.seasons.baselines import labels
from callbreak_platform.seasons.credit import Person
from callbreak_platform.seasons.grades import ABSENT, REJECTED, figure_names, figures, grades
from callbreak_platform.seasons.models import Entry, Member, Season
from callbreak_platform.turns import Turns

_writers = Turns()
_NO_RESULT = {
    ABSENT: gettext_lazy("They did not enter."),
    REJECTED: gettext_lazy("All their uploads were rejected."),
    Entry.State.WITHDRAWN: gettext_lazy("Their entry was withdrawn."),
    Entry.State.DISQUALIFIED: gettext_lazy("Their entry was disqualified."),
    Entry.State.LEFT_OUT: gettext_lazy("Their entry was left out, and did not play."),
}


class Outcome(models.TextChoices):
    """What happens to a row, with those that need a look first."""

    UNMATCHED = "unmatched", gettext_lazy("No match")
    KEPT = "kept", gettext_lazy("Old mark kept")
    REPLACED = "replaced", gettext_lazy("Old mark replaced")
    NO_RESULT = "no_result", gettext_lazy("No result")
    FILLED = "filled", gettext_lazy("Filled in")
    SAME = "same", gettext_lazy("Has this mark already")
    SKIPPED = "skipped", gettext_lazy("Not a student")


@dataclass(frozen=True)
class Gradebook:
    data: bytes
    sheet: Sheet
    listed: ClassList
    # What the organiser should know about the file.
    notes: list[str]

    @property
    def free_columns(self) -> list[Column]:
        """Those that can take marks. Canvas says which of its own it would not read back."""
        unused = [each for each in self.listed.columns if each.use == IGNORE]
        return [each for each in unused if "(read only)" not in each.cells]


@dataclass(frozen=True)
class FilledRow:
    line: Line
    outcome: Outcome
    student: Student
    old: str = ""
    mark: float | None = None
    note: str = ""

    @property
    def account(self) -> str:
        return _label(self.student.person) if self.student.person else ""


@dataclass(frozen=True)
class Result:
    """One person's. It has a mark, or says why not."""

    person: Person
    mark: float | None
    note: str = ""

    @property
    def account(self) -> str:
        return _label(self.person)


@dataclass(frozen=True)
class Filled:
    file: bytes
    rows: list[FilledRow]
    # The participants that no row means.
    missing: list[Result]
    notes: list[str]

    @property
    def counts(self) -> dict[Outcome, int]:
        counted = Counter(row.outcome for row in self.rows)
        return {each: counted[each] for each in Outcome if counted[each]}


def require_final(season: Season) -> None:
    if season.part_of:
        raise InputError(
            _("This is a part of %(whole)s. Fill in the gradebook there.")
            % {"whole": season.part_of}
        )
    if season.status != Season.Status.FINISHED:
        raise InputError(_("A gradebook can be filled in once the season has finished."))


def read_gradebook(
    by: User,
    data: bytes,
    encoding: str = "",
    columns: Mapping[str, str] | None = None,
    answers: Mapping[str, str] | None = None,
) -> Gradebook:
    """`columns` and `answers` are those of a class list."""
    sheet = read_sheet(data, encoding, by)
    notes = [] if sheet.delimiter else check_workbook(data)
    # Groups make no teams here, so nothing in them can be wrong.
    groups = {
        str(each.number): IGNORE
        for each in read_class_list(sheet).columns
        if (meaning(each.heading) or [""])[0] == "group"
    }
    listed = read_class_list(sheet, groups | dict(columns or {}), answers)
    return Gradebook(data, sheet, listed, notes)


def fill(
    by: User,
    season: Season,
    book: Gradebook,
    *,
    figure: str,
    column: int | str = "",
    new_column: str = "",
    replace: bool = False,
    no_result: float | None = None,
) -> Filled:
    """`column` is a heading, or a number from 1. `no_result` is the mark of those who have none."""
    require_final(season)
    results = _results(season, figure, no_result)
    if bool(column) == bool(new_column):
        raise InputError(_("Choose a column of the file, or give a heading for a new one."))
    target = _existing(book, column) if column else _new(book, new_column)
    lines = book.listed.lines
    deleted = [each for each in results if isinstance(each, Member)]
    students = find_students([line for line in lines if not line.skipped], deleted)
    rows = [_row(each, students.get(each.number), results, target, replace) for each in lines]
    listed = {row.student.person for row in rows}
    missing = [result for person, result in results.items() if person not in listed]
    with metered(Cost.SPREADSHEET_SECONDS, _writers, (by.pk,), person=by.pk):
        file = _written(book, target, rows, is_new=not column)
    return Filled(file, rows, sorted(missing, key=lambda each: plain(each.account)), book.notes)


def _label(person: Person) -> str:
    return team_label(person.username, [person])


def _results(season: Season, figure: str, no_result: float | None) -> dict[Person, Result]:
    if figure not in (known := figure_names(season)):
        raise InputError(
            _('This season has no figure "%(name)s". It has: %(figures)s.')
            % {"name": figure[:80], "figures": ", ".join(known)}
        )
    marks: dict[Person, list[float]] = defaultdict(list)
    results, baselines = {}, labels(season)
    for grade in grades(season):
        if grade.person is None:
            continue
        mark = figures(season, grade, baselines).get(figure)
        if mark is not None and grade.state not in _NO_RESULT:
            marks[grade.person].append(mark)
        why = _NO_RESULT.get(grade.state) or _("Their entry does not have this figure.")
        results[grade.person] = Result(grade.person, no_result, str(why))
    for person, own in marks.items():
        note = _("It is the best of their entries.") if own[1:] else ""
        results[person] = Result(person, min(own) if figure == "rank" else max(own), note)
    return results


def _existing(book: Gradebook, named: int | str) -> Column:
    columns = book.listed.columns
    found = [
        x for x in columns if isinstance(named, str) and name_key(x.heading) == name_key(named)
    ]
    found = found or [each for each in columns if str(each.number) == str(named)]
    if len(found) != 1:
        raise InputError(
            _('The file has no single column "%(name)s". Give its number, from 1 to %(last)s.')
            % {"name": str(named)[:60], "last": len(columns)}
        )
    if found[0] not in book.free_columns:
        raise InputError(
            _('The column "%(name)s" says who a student is, or is read only. Choose another.')
            % {"name": found[0].title}
        )
    return found[0]


def _new(book: Gradebook, typed: str) -> Column:
    heading, header = clean_name(typed), book.listed.header
    taken = {name_key(each.heading) for each in book.listed.columns}
    if as_text(heading) != heading:
        raise InputError(_("A heading cannot begin with =, +, - or @."))
    if name_key(heading) in taken:
        raise InputError(_('The file has a column "%(name)s". Choose it.') % {"name": heading})
    # Brightspace reads nothing after its own last column.
    if header is None or "end-of-line indicator" in taken:
        raise InputError(
            _("This file cannot take a new column. Add one in your gradebook, and export it again.")
        )
    width = max(header.width, *(len(row.cells) for row in book.sheet.rows))
    return Column(width + 1, heading, [])


def _row(
    line: Line,
    student: Student | None,
    results: dict[Person, Result],
    target: Column,
    replace: bool,
) -> FilledRow:
    old = "".join(line.cells[target.number - 1 : target.number])
    if student is None:
        return FilledRow(line, Outcome.SKIPPED, Student(), old, note=line.skipped)
    if student.person is None:
        return FilledRow(line, Outcome.UNMATCHED, student, old, note=student.note)
    organiser = Result(student.person, None, _("The account is an organiser's."))
    result = results.get(student.person, organiser)
    outcome = Outcome.REPLACED if replace else Outcome.KEPT
    if result.mark is None:
        outcome = Outcome.NO_RESULT
    elif old in ("", "-"):  # Moodle writes a dash where there is no mark.
        outcome = Outcome.FILLED
    with suppress(ValueError):
        if float(old.replace(",", ".")) == result.mark:
            outcome = Outcome.SAME
    return FilledRow(
        line, outcome, student, old, result.mark, f"{result.note} {student.note}".strip()
    )


def _written(book: Gradebook, target: Column, rows: list[FilledRow], is_new: bool) -> bytes:
    changing = [row for row in rows if row.outcome in (Outcome.FILLED, Outcome.REPLACED)]
    marks = {row.line.number: row.mark or 0 for row in changing}
    header = book.listed.header
    heading = {header.number: target.heading} if header and is_new else {}
    if not book.sheet.delimiter:
        return write_workbook(book.data, book.sheet.name, target.number, {**marks, **heading})
    sign = decimal_sign(book.sheet, target.cells)
    cells = {n: f"{x:.2f}".rstrip("0").rstrip(".").replace(".", sign) for n, x in marks.items()}
    # A gradebook may refuse rows of different lengths.
    blanks = {row.line.number: "" for row in rows if heading and row.line.number > min(heading)}
    return write_text(book.data, book.sheet, target.number, blanks | cells | heading)
