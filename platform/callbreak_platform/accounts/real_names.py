"""How organisers find a student, since `player48213` tells them nothing. For their eyes only."""

import unicodedata
from collections.abc import Iterable
from typing import Protocol

from callbreak_platform.names import name_key


class Named(Protocol):
    @property
    def real_name(self) -> str: ...

    @property
    def roll_number(self) -> str: ...


def identity(person: Named) -> str:
    """Such as `Mina Karki 0040011`. Empty if the site has neither."""
    return f"{person.real_name} {person.roll_number}".strip()


def team_label(name: str, members: Iterable[Named]) -> str:
    """`Mina Karki 0040011 (player48213)` for one person, and `Team 1 (Anil Shah, Bea Novak)`."""
    people = [identity(each) for each in members]
    known = ", ".join(sorted(filter(None, people), key=plain))
    if not known:
        return name
    return f"{known} ({name})" if len(people) == 1 else f"{name} ({known})"


def plain(text: str) -> str:
    """To sort and to search by: letter case and Latin accents do not count."""
    letters = unicodedata.normalize("NFKD", name_key(text))
    return "".join(each for each in letters if not "\u0300" <= each <= "\u036f")


def fits(search: str, *texts: str) -> bool:
    """Every word must be there, in any order. So `Karki, Mina` finds Mina Karki."""
    known = plain(" ".join(texts))
    return all(word in known for word in plain(search).replace(",", " ").split())
