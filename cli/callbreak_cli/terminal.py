"""Keeps other people's text from steering the terminal."""

import re

# Control characters other than tab and newline, lone surrogates, and overrides of text direction.
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text with each character that a terminal would obey written as an escape."""
    return _STEERING.sub(lambda found: ascii(found[0])[1:-1], text)
