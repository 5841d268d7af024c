"""Compares names and numbers as people do, and tells what kind of thing a cell holds."""

import re
import unicodedata
from difflib import SequenceMatcher

from callbreak_platform.names import name_key

_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_ADDRESS = re.compile(r"[^@\s]@[^@\s.]+\.\w")
_NOTHING = re.compile(
    r"[-\u2010-\u2015_.?/* ]*|#?n[/.]?a\.?|none|null|nil|tb[acd]|unknown|#(ref|value)!",
    re.IGNORECASE,
)


def words_of(text: str) -> list[str]:
    """In lower case, and without accents or signs."""
    if text.isascii():
        return re.findall("[a-z0-9]+", text.lower())
    letters = unicodedata.normalize("NFKD", name_key(text)).translate(_ACCENTS)
    # The vowel signs of Devanagari are marks, not letters.
    return "".join(x if unicodedata.category(x)[0] in "LMN" else " " for x in letters).split()


def loose_name(name: str) -> str:
    """The same for "Müller, Zoë" and "Zoe Muller"."""
    return " ".join(sorted(words_of(name)))


def loose_number(number: str) -> str:
    """The same for `0040071`, `40071`, `40,071` and `40071.0`."""
    return "".join(words_of(re.sub(r"[.,]00?$", "", number))).lstrip("0")


def names_agree(one: str, other: str) -> bool:
    """One has a word more, or another spelling. An empty name agrees with any."""
    shorter, longer = sorted((set(words_of(one)), set(words_of(other))), key=len)
    if shorter <= longer:
        return True
    only = ("".join(sorted(shorter - longer)), "".join(sorted(longer - shorter)))
    return SequenceMatcher(None, *only).ratio() >= 0.8


def slips(text: str) -> set[str]:
    """Two texts share one of these if a single slip of the finger turns one into the other."""
    text = text[:40]
    return {text[:place] + text[place + 1 :] for place in range(len(text) + 1)} if text else set()


def has_address(text: str) -> bool:
    return bool(_ADDRESS.search(text))


def is_nothing(cell: str) -> bool:
    """Such as `-` or `N/A`."""
    return bool(_NOTHING.fullmatch(cell))


def is_like_a_roll_number(text: str) -> bool:
    """Such as `0040071` or `077BCT045`, but not a mark or a date."""
    is_date = re.fullmatch(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}", text)
    digits = sum(map(str.isdigit, text))
    return digits >= 4 and not is_date and bool(re.fullmatch(r"#?[\w/-]{5,30}", text))


def is_like_a_full_name(login: str, joiners: str = "._-") -> bool:
    """Such as `asha.rai`, `a_rai` or `asha.rai2`."""
    parts = re.split(f"[{joiners}]", login.rstrip("0123456789"))
    return len(parts) > 1 and all(map(str.isalpha, parts)) and max(map(len, parts[1:])) > 1


def is_like_a_name(text: str) -> bool:
    return 2 <= len(text.split()) <= 6 and not re.search(r"[\d@:/]", text)
