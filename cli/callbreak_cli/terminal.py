"""Keeps other people's text from steering the terminal, and from failing to print."""

import io
import re
import sys

# Control characters other than tab and newline, lone surrogates, and overrides of text direction.
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def accept_any_text() -> None:
    """A file or a pipe gets UTF-8. A terminal gets an escape for what its encoding lacks."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def printable(text: str) -> str:
    """The text with each character that a terminal would obey written as an escape."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)
