"""Finds the account that each line of a class list means, and what the line may change in it."""

import json
from collections import defaultdict
from dataclasses import astuple, dataclass, field
from hashlib import sha256
from itertools import count

from django.contrib.auth.hashers import make_password
from django.utils.crypto import salted_hmac

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.class_list import IDENTIFIERS, Line, refuse_any
from callbreak_platform.accounts.look_alikes import TakenNames
from callbreak_platform.accounts.models import User
from callbreak_platform.names import name_key

# What a line can change in an account, and the note if it replaces a value or adds one.
NOTES = {
    "real_name": ("The real name was {old}.", "The real name is added."),
    "roll_number": ("The roll number was {old}.", "The roll number is added."),
    "email": ("The email was {old}.", "The email is added."),
}


@dataclass
class Listed:
    """A line and its account, which is not saved yet."""

    line: Line
    user: User
    is_new: bool = False
    # False for an organiser, and for a line that was imported before.
    applies: bool = True
    notes: list[str] = field(default_factory=list)


def match_lines(lines: list[Line]) -> list[Listed]:
    known, problems = _Known(), []
    found: dict[str, Listed] = {}
    taken, listed_names = User.taken_names(), {name_key(line.username) for line in lines}
    for line in lines:
        try:
            user = known.meant_by(line)
            if user and (other := found.get(user.username)):
                raise InputError(f"it means {user}, and so does line {other.line.number}.")
            listed = _existing(line, user) if user else _new(line, taken, listed_names)
            found[listed.user.username] = listed
        except InputError as error:
            problems.append(f"Line {line.number}: {error}")
    refuse_any(problems)
    return list(found.values())


class _Known:
    def __init__(self) -> None:
        self.index: dict[tuple[str, str], list[User]] = defaultdict(list)
        for user in User.objects.select_related("team").order_by("pk"):
            for name in ("listed_as", "real_name", *IDENTIFIERS):
                if value := getattr(user, name):
                    self.index[name, name_key(value)].append(user)

    def meant_by(self, line: Line) -> User | None:
        if before := self.index["listed_as", _digest(line)]:
            return before[0]
        for name, word in IDENTIFIERS.items():
            users = self.index[name, name_key(getattr(line, name))]
            if len(users) > 1:
                names = " and ".join(map(str, users[:2]))
                raise InputError(f"{names} have the same {word}. Correct one under People.")
            if users:
                self._require_same_person(line, users[0], name)
                return users[0]
        # A name alone is weak, so it counts only where an earlier list gave it.
        namesakes = [
            user
            for user in self.index["real_name", name_key(line.real_name)]
            if user.listed_as and not any(_differ(line, user, name) for name in IDENTIFIERS)
        ]
        if len(namesakes) > 1:
            raise InputError(f"several people are called {line.real_name}. Give a username.")
        return namesakes[0] if namesakes else None

    def _require_same_person(self, line: Line, user: User, matched: str) -> None:
        # Anyone can sign up with a classmate's roll number, so there the name must agree too.
        checked = ["username", "roll_number"]
        if not user.listed_as and matched != "username":
            checked.append("real_name")
        for name in checked:
            if _differ(line, user, name):
                raise InputError(
                    f"the {IDENTIFIERS[matched]} {getattr(line, matched)} belongs to {user}, whose "
                    f"{name.replace('_', ' ')} is {getattr(user, name)}, not "
                    f"{getattr(line, name)}. Correct the line, or the account under People."
                )
        for name in ("roll_number", "email"):
            owners = self.index[name, name_key(getattr(line, name))]
            if owners and user not in owners:
                raise InputError(f"it means {user}, but {owners[0]} has its {IDENTIFIERS[name]}.")


def _differ(line: Line, user: User, name: str) -> bool:
    listed, stored = name_key(getattr(line, name)), name_key(getattr(user, name))
    return bool(listed and stored and listed != stored)


def _digest(line: Line) -> str:
    return sha256(json.dumps(astuple(line)[1:]).encode()).hexdigest()


def _new(line: Line, taken: TakenNames, listed_names: set[str]) -> Listed:
    taken.refuse_look_alike(line.username)
    username = line.username or _made_username(line, taken, listed_names)
    taken.add(username)
    user = User(username=username, key=name_key(username), password=make_password(None))
    user.real_name, user.roll_number, user.email = line.real_name, line.roll_number, line.email
    user.listed_as = _digest(line)
    return Listed(line, user, is_new=True)


def _made_username(line: Line, taken: TakenNames, listed_names: set[str]) -> str:
    """Usernames are public, so it says nothing of the person. The preview gets the same one."""
    start = int(salted_hmac("username", _digest(line)).hexdigest(), 16) % 90_000 + 10_000
    names = (f"player{n}" for n in count(start))
    return next(name for name in names if name not in taken and name not in listed_names)


def _existing(line: Line, user: User) -> Listed:
    if user.is_staff:
        return Listed(line, user, applies=False, notes=["An organiser: a list changes nothing."])
    if user.listed_as == _digest(line):
        return Listed(line, user, applies=False)
    listed = Listed(line, user)
    for name in NOTES:
        old, new = getattr(user, name), getattr(line, name)
        if not new or new == old:
            continue
        # Whoever reads that address's mail could set a new password.
        if name == "email" and not user.awaits_owner:
            listed.notes.append("The account is in use, so its address is not changed.")
        else:
            setattr(user, name, new)
            replaced, added = NOTES[name]
            listed.notes.append(replaced.format(old=old) if old else added)
    user.listed_as = _digest(line)
    return listed
