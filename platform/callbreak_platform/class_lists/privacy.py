"""Usernames and team names are public, so a list's must not say who a person is."""

import re
from itertools import count

from django.utils.crypto import salted_hmac

from callbreak_platform.accounts.look_alikes import TakenNames
from callbreak_platform.class_lists import words

_MADE = re.compile(r"(player|team)\d{5,6}")


def gives_away(public: str, real_name: str, roll_number: str) -> bool:
    """Whether it holds an address, the roll number, or more of the name than a first name."""
    if _MADE.fullmatch(public):
        return False
    has_long_number = re.search(r"\d{5}", public)
    return bool(
        words.has_address(public)
        or has_long_number
        or _has_number(public, words.loose_number(roll_number))
        or _has_name(words.words_of(re.sub(r"\d", " ", public)), real_name)
    )


def username_gives_away(username: str, real_name: str, roll_number: str) -> bool:
    """Stricter: `Team 2026` is a name, but a login with that many digits is somebody's number."""
    is_number = username.isdigit() or words.is_like_a_roll_number(username)
    is_private = "@" in username[1:] or (is_number and not _MADE.fullmatch(username))
    return is_private or gives_away(username, real_name, roll_number)


def made_name(stem: str, seed: str, *taken: TakenNames | set[str]) -> str:
    """Such as `player48213`. One seed gives one name, so a preview shows the one that is made."""
    start = int(salted_hmac("username", seed).hexdigest(), 16) % 90_000 + 10_000
    names = (f"{stem}{n}" for n in count(start))
    return next(name for name in names if not any(name in each for each in taken))


def _has_number(public: str, number: str) -> bool:
    if not number.isdigit():
        return len(number) > 2 and number in "".join(words.words_of(public))
    # `Group 7` says nothing of the roll number 007, but `s007` does.
    return number in (run.lstrip("0") for run in re.findall(r"\d{3,}", public))


def _has_name(public: list[str], real_name: str) -> bool:
    last, _, first = real_name.partition(",")
    name = [word for word in words.words_of(f"{first} {last}") if not word.isdigit()]
    if not name:
        return False
    whole = {"".join(name), name[0] + name[-1], name[-1] + name[0]}
    if len(name) > 1 and any(len(each) > 3 and each in "".join(public) for each in whole):
        return True
    return any(_is_in(part, word) for part in name[1:] or name for word in public)


def _is_in(part: str, word: str) -> bool:
    """`Rai` is in `nrai`, which adds an initial, but not in `Brainiacs`."""
    is_telling = len(part) > 2 or (len(part) == 2 and not part.isascii())
    return is_telling and part in word and (len(part) > 4 or len(word) - len(part) <= 2)
