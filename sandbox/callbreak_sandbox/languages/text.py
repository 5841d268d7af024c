"""Text as editors save it."""

import codecs
from pathlib import Path

MAX_SCANNED_BYTES = 1024 * 1024


def encoding_of(start: bytes) -> str:
    """UTF-16 where its mark says so, as Windows PowerShell writes files, and else UTF-8."""
    marked = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return "utf-16" if marked and not start.startswith(codecs.BOM_UTF32_LE) else "utf-8-sig"


def as_text(content: bytes) -> str:
    return content.decode(encoding_of(content), errors="replace")


def head(path: Path) -> bytes:
    """The start of a file, or nothing if there is no such file."""
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(MAX_SCANNED_BYTES)


def is_utf8(start: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return False
    return b"\0" not in start[:4]
