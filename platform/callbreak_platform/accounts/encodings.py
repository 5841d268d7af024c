"""A class list's bytes as text. A code page does not name itself, so its readings are offered."""

import re
from dataclasses import dataclass
from heapq import nlargest

from charset_normalizer import from_bytes

from callbreak_arena.errors import InputError

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows, Western European",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp1253": "Windows, Greek",
    "cp1254": "Windows, Turkish",
    "cp1255": "Windows, Hebrew",
    "cp1256": "Windows, Arabic",
    "cp1257": "Windows, Baltic",
    "cp874": "Windows, Thai",
    "cp932": "Windows, Japanese",
    "gbk": "Windows, Simplified Chinese",
    "cp949": "Windows, Korean",
    "cp950": "Windows, Traditional Chinese",
    "utf_16_le": "UTF-16 with no byte-order mark",
}
# A list of names is too short to tell these from the Western page, so they must be chosen.
_GUESSED = [name for name in ENCODINGS if name not in ("cp1250", "cp1254", "cp1257")]
_CODE_PAGES = [name for name in ENCODINGS if not name.startswith("utf")]


@dataclass(frozen=True)
class Reading:
    encoding: str
    title: str
    sample: str
    is_used: bool


def decode(data: bytes, encoding: str = "") -> str:
    # No reading is refused for looking untidy: a list of names and numbers is not prose.
    found = from_bytes(data, cp_isolation=[encoding] if encoding else _GUESSED, threshold=1)
    # What is valid as UTF-8 is UTF-8, however well it would read as Korean.
    best = min(found, key=lambda each: "utf_8" not in each.could_be_from_charset, default=None)
    if best is None:
        raise InputError('The file is not text in that encoding. Save it as "CSV UTF-8".')
    return str(best)


def readings(data: bytes, encoding: str = "") -> list[Reading]:
    """The different texts that a file in a code page could be. There are none if it is certain."""
    used = decode(data, encoding)
    pages: dict[str, str] = {}
    for page in _CODE_PAGES:
        if "\ufffd" not in (text := data.decode(page, errors="replace")):
            pages.setdefault(text, page)
    if used not in pages or len(pages) == 1:
        return []
    return [
        Reading(page, ENCODINGS[page], _sample(text), text == used) for text, page in pages.items()
    ]


def _sample(text: str) -> str:
    """The three words that have the most letters which code pages differ on."""
    words = dict.fromkeys(each[:30] for each in re.split(r'[\s,;"]', text) if not each.isascii())
    return ", ".join(nlargest(3, words, key=lambda word: sum(not x.isascii() for x in set(word))))
