"""Writes cells into a CSV file. Every other byte stays, which `csv.writer` could not promise."""

import codecs
import io
import re
from collections.abc import Iterable, Mapping
from itertools import accumulate

from django.utils.translation import gettext as _

from callbreak_arena.errors import InputError
from callbreak_platform.class_lists.sheets import Sheet

_BOM = "\ufeff"
# These would write a byte-order mark of their own choosing.
_WITH_ORDER = {
    "utf-8-sig": ("utf-8",),
    "utf-16": ("utf-16-le", "utf-16-be"),
    "utf-32": ("utf-32-le", "utf-32-be"),
}
# With three digits after it, the sign could part thousands.
_DECIMAL = re.compile(r"-?\d+([.,])(?:\d{1,2}|\d{4,}) ?%?")


def decimal_sign(sheet: Sheet, column: Iterable[str]) -> str:
    """That of the column's numbers, or else of the file's. Semicolons go with a decimal comma."""
    for cells in (column, (cell for row in sheet.rows for cell in row.cells)):
        if signs := [found[1] for found in map(_DECIMAL.fullmatch, cells) if found]:
            return max(".,", key=signs.count)
    return "," if sheet.delimiter == ";" else "."


def write_text(data: bytes, sheet: Sheet, column: int, cells: Mapping[int, str]) -> bytes:
    """`cells` is by the line on which a row begins. Lines and columns count from 1."""
    name = codecs.lookup(sheet.encoding).name
    orders = _WITH_ORDER.get(name, (name,))
    codec = next((each for each in orders[1:] if data.startswith(_BOM.encode(each))), orders[0])
    text = data.decode(codec)
    starts = [0, *accumulate(map(len, io.StringIO(text, newline="")))]
    starts[0] = len(_BOM) if text.startswith(_BOM) else 0
    pieces, done = [], 0
    for line, cell in sorted(cells.items()):
        start, end, new = _edit(text, starts[line - 1], sheet.delimiter, column, cell)
        pieces += [text[done:start], new]
        done = end
    try:
        if text.encode(codec) == data:
            return "".join([*pieces, text[done:]]).encode(codec)
    except UnicodeError:
        pass
    raise InputError(_('Its encoding cannot hold all of this text. Save it as "CSV UTF-8".'))


def _edit(text: str, at: int, delimiter: str, column: int, cell: str) -> tuple[int, int, str]:
    """Where the row that begins `at` changes, and what goes there. A short row is made longer."""
    field = re.compile(rf'"(?:[^"]|"")*+"[^{delimiter}\r\n]*|[^{delimiter}\r\n]*')
    all_quoted = True
    for number in range(1, column + 1):
        while text.startswith(" ", at):
            at += 1
        end = next(field.finditer(text, at)).end()
        is_quoted = text.startswith('"', at)
        all_quoted &= is_quoted
        if number == column:
            break
        if not text.startswith(delimiter, end):
            return end, end, delimiter * (column - number) + _written(cell, delimiter, all_quoted)
        at = end + 1
    return at, end, _written(cell, delimiter, is_quoted)


def _written(cell: str, delimiter: str, quoted: bool) -> str:
    if quoted or delimiter in cell or '"' in cell:
        return '"' + cell.replace('"', '""') + '"'
    return cell
