"""Reads a class list, as a spreadsheet or a learning platform saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.encodings import decode
from callbreak_platform.accounts.models import User
from callbreak_platform.names import clean_name, name_key

MAX_BYTES = 1 << 20
MAX_PEOPLE = 5000
MAX_CELL = 150
HEADER_WITHIN = 30
MAX_PROBLEMS = 20
# Only a heading's letters count. Where a file has two for one field, the earlier here is used.
HEADINGS = {
    "real_name": "realname fullname studentname name student",
    "first_name": "firstname givenname forename",
    "last_name": "lastname surname familyname",
    "roll_number": "rollnumber rollno rollnum roll studentid studentnumber studentno idnumber "
    "sisuserid registrationnumber registrationno regno id",
    "email": "email emailaddress emailid mail",
    "username": "username login loginid sisloginid",
    "group": "group groupname groups team teamname",
}
# The fields that tell two people apart, as a message names them.
IDENTIFIERS = {"username": "username", "roll_number": "roll number", "email": "address"}
# A sum, a comment, or the row that Canvas puts under its header.
_NO_PERSON = re.compile(r"(grand )?totals?\b|points possible$|#(?!\d)", re.IGNORECASE)

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Line:
    number: int
    username: str
    real_name: str
    roll_number: str
    email: str
    group: str


def read_class_list(data: bytes, encoding: str = "") -> list[Line]:
    if len(data) > MAX_BYTES:
        raise InputError(f"A class list can have {MAX_BYTES >> 20} MB. Split this one.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError('That is a workbook. Save it as "CSV UTF-8", and send that file.')
    text = decode(data, encoding)
    delimiter, header_line, header = _header(text)
    columns = _columns(header)
    lines, problems = [], []
    for number, cells in _rows(text, delimiter):
        if number <= header_line or cells == header or _is_no_person(cells):
            continue
        try:
            if any(cells[len(header) :]):
                raise InputError(f'it has more cells than the header. Quote any "{delimiter}".')
            lines.append(_line(number, cells, columns))
        except InputError as error:
            problems.append(f"Line {number}: {error}")
        if len(lines) + len(problems) > MAX_PEOPLE:
            raise InputError(f"A class list can have {MAX_PEOPLE:,} people. Split this one.")
    refuse_any(problems + list(_doubles(lines)))
    if not lines:
        raise InputError(f"The list has nobody under its header, which is line {header_line}.")
    return lines


def refuse_any(problems: list[str]) -> None:
    if problems:
        more = len(problems) - MAX_PROBLEMS
        shown = problems[:MAX_PROBLEMS] + [f"There are {more} more problems."] * (more > 0)
        raise InputError("\n".join(["Nobody was imported.", *shown]))


def _rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    """Those that are not blank, each with the line that it begins on."""
    source = io.StringIO(text, newline=None)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if strict and any(delimiter in each.partition("\n")[2] for each in cells[-1:]):
                raise csv.Error("a quotation mark is not closed")
            if any(cleaned := [_cell(each) for each in cells]):
                yield number, cleaned
            number = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"Line {number} cannot be read: {error}.") from None


def _cell(typed: str) -> str:
    visible = re.sub("[\ufeff\u200b\u200e\u200f\x1a]", "", unicodedata.normalize("NFC", typed))
    text = " ".join(visible.split())
    # The two ways in which a spreadsheet is told to keep `007` or `-x` as text.
    kept = re.fullmatch(r"""="(.*)"|'([\d=+@-].*)""", text)
    return (kept[1] or kept[2] or "") if kept else text


def _header(text: str) -> tuple[str, int, list[str]]:
    """The row and the delimiter that give the most known headings."""
    candidates = [
        (delimiter, number, cells)
        for delimiter in ",;\t"
        for number, cells in islice(_rows(text, delimiter, strict=False), HEADER_WITHIN)
        if _columns(cells).keys() - {"group"}
    ]
    if not candidates:
        raise InputError(
            f"No header was found in the first {HEADER_WITHIN} rows. The list needs a row of "
            "headings such as Name, Roll No, E-mail, Username and Group, with commas, semicolons "
            "or tabs between them."
        )
    return max(candidates, key=lambda each: (len(_columns(each[2])), -each[1], len(each[2])))


def _columns(header: list[str]) -> dict[str, int]:
    words = ["".join(filter(str.isalpha, name_key(cell))) for cell in header]
    return {
        field: words.index(found[0])
        for field, headings in HEADINGS.items()
        if (found := [each for each in headings.split() if each in words])
    }


def _is_no_person(cells: list[str]) -> bool:
    text = "".join(cells)
    if not any(map(str.isalnum, text)):  # A rule, such as `-----`.
        return True
    return bool(_NO_PERSON.match(next(filter(None, cells)))) and "@" not in text


def _line(number: int, cells: list[str], columns: dict[str, int]) -> Line:
    cell = dict.fromkeys(HEADINGS, "")
    cell |= {field: cells[place] for field, place in columns.items() if place < len(cells)}
    first, last = cell.pop("first_name"), cell.pop("last_name")
    # Beside `Surname`, a plain `Name` is the first name.
    name = cell["real_name"] or first
    cell["real_name"] = name if cell["real_name"] and last in name else f"{name} {last}".strip()
    for value in cell.values():
        if len(value) > MAX_CELL:
            raise InputError(f"a cell has more than {MAX_CELL} characters. Is a quote left open?")
        if any(unicodedata.category(each) == "Cc" for each in value):
            raise InputError("it holds a control character. Is the encoding right?")
    if not any(cell[field] for field in ("real_name", *IDENTIFIERS)):
        raise InputError("it has no name, roll number, address or username.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell["roll_number"]):
        raise InputError(
            f"the spreadsheet has shortened the roll number to {cell['roll_number']}. "
            "Format that column as text."
        )
    _check_address(cell["email"])
    cell["username"] = cell["username"] and _username(cell["username"])
    cell["group"] = cell["group"] and clean_name(cell["group"])
    return Line(number, **cell)


def _check_address(address: str) -> None:
    try:
        if address:
            validate_email(address)
    except ValidationError:
        raise InputError(f'"{address}" is not an email address.') from None


def _username(typed: str) -> str:
    try:
        return str(User._meta.get_field("username").clean(User.normalize_username(typed), None))
    except ValidationError as error:
        raise InputError(f'"{typed}" cannot be used. {" ".join(error.messages)}') from None


def _doubles(lines: list[Line]) -> Iterator[str]:
    first: dict[tuple[str, str], int] = {}
    for line in lines:
        marks = {word: getattr(line, field) for field, word in IDENTIFIERS.items()}
        for word, value in (marks if any(marks.values()) else {"name": line.real_name}).items():
            earlier = first.setdefault((word, name_key(value)), line.number)
            if value and earlier != line.number:
                yield f"Line {line.number}: the {word} {value} is on line {earlier} too."
