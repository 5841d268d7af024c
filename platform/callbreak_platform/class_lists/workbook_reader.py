"""A program that reads a workbook on stdin, and writes its first sheet on stdout as JSON.

It has a process of its own, with limits. calamine keeps every cell of a sheet's rectangle in memory
and aborts if it cannot, so a tiny file with two cells far apart could end a web process.
"""

import io
import json
import resource
import sys
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

MAX_MEMORY = 512 << 20
MAX_SECONDS = 5
MAX_CELLS = 2_000_000
MAX_CHARACTERS = 10_000_000


def first_sheet(data: bytes) -> dict[str, Any]:
    """The first that is neither hidden nor empty."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    merges: dict[str, bool] = {"load_merged_cells": b"opendocument" not in data[:100]}
    for each in book.sheets_metadata:
        if each.visible != SheetVisibleEnum.Visible:
            continue
        sheet = book.get_sheet_by_name(each.name, **merges)
        if sheet.end is None:
            continue
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
            raise MemoryError
        rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
        # A group's name often stands once, in a cell as high as its members' rows.
        merged = sheet.merged_cell_ranges if merges["load_merged_cells"] else []
        for (top, left), (bottom, _) in merged:
            for row in rows[top + 1 : bottom + 1] if left <= sheet.end[1] else []:
                row[left] = rows[top][left]
        if sum(len(cell) for row in rows for cell in row) > MAX_CHARACTERS:
            raise MemoryError
        filled = [(number, row) for number, row in enumerate(rows, 1) if any(row)]
        return {"name": each.name, "rows": filled}
    return {"name": "", "rows": []}


def _text(cell: object) -> str:
    # A workbook keeps every number as a float, and only 15 digits of it.
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15
    return f"{cell:.0f}" if is_whole else f"{cell:.15G}" if isinstance(cell, float) else str(cell)


def main() -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    try:
        answer = first_sheet(sys.stdin.buffer.read())
    except PasswordError:
        answer = {"refusal": "password"}
    except CalamineError:
        answer = {"refusal": "damaged"}
    sys.stdout.write(json.dumps(answer))


if __name__ == "__main__":
    main()
