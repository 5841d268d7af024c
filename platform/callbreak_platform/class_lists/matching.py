"""Finds the account that each line means. Where that is not sure, it asks."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext as _

from callbreak_platform.accounts.models import User
from callbreak_platform.class_lists import words
from callbreak_platform.class_lists.lines import IDENTIFIERS, NEW, Line
from callbreak_platform.names import name_key

MAX_OFFERED = 5
# Or a list of thousands with one name would compare each with all the others.
MAX_ALIKE = 50


@dataclass
class Match:
    """With no `user`, `question` or `problem`, the line is a new person."""

    user: User | None = None
    # The accounts that it may mean, and what to ask. They stay listed once it is answered.
    near: list[User] = field(default_factory=list)
    question: str = ""
    problem: str = ""
    # False if an account has the line's username, roll number or address.
    can_be_new: bool = True


def find_accounts(lines: list[Line], among: Iterable[User]) -> dict[int, Match]:
    """By line number, for the lines that are not left out. It follows each line's `answer`."""
    accounts = _Accounts(among)
    lines = [line for line in lines if not line.skipped]
    found = {line.number: accounts.by_identifier(line) for line in lines}
    claimed = {match.user.pk for match in found.values() if match.user}
    first: dict[int, int] = {}
    for line in lines:
        match = found[line.number]
        if not match.user and not match.near:
            match = found[line.number] = accounts.by_likeness(line, claimed)
        _follow_answer(line, match)
        if not match.user:
            continue
        if (earlier := first.setdefault(match.user.pk, line.number)) != line.number:
            named = {"user": match.user, "line": earlier}
            match.problem = _("It means %(user)s, and so does line %(line)s.") % named
        elif match.user.listed_as != line.digest:
            match.problem = accounts.clash(line, match.user)
        if match.problem:
            match.user = None
    return found


def _follow_answer(line: Line, match: Match) -> None:
    offered = {str(user.pk): user for user in [*match.near, *filter(None, [match.user])]}
    if line.answer in offered:
        match.user, match.question = offered[line.answer], ""
    elif line.answer == NEW and match.can_be_new:
        match.user, match.question = None, ""
    elif line.answer.isdigit() and not match.question:
        match.user, match.problem = None, _("The account that you chose is not like this line.")


def _key(value: str) -> str:
    return name_key(value).removeprefix("#")


class _Accounts:
    def __init__(self, among: Iterable[User]) -> None:
        self.everyone = list(among)
        self.index: dict[tuple[str, str], list[User]] = defaultdict(list)
        for user in self.everyone:
            keys = {name: _key(getattr(user, name)) for name in ("listed_as", *IDENTIFIERS)}
            keys["number"] = words.loose_number(user.roll_number)
            for name, key in keys.items():
                if key:
                    self.index[name, key].append(user)

    @cached_property
    def by_slip(self) -> dict[str, list[User]]:
        found = defaultdict(list)
        for user in self.everyone:
            for slip in words.slips(words.loose_name(user.real_name)):
                found[slip].append(user)
        return found

    def owners(self, line: Line, name: str) -> list[User]:
        found = self.index[name, _key(getattr(line, name))]
        # Some people have their address as a username.
        return found or self.index["username", _key(getattr(line, name))] * (name == "email")

    def by_identifier(self, line: Line) -> Match:
        if before := self.index["listed_as", line.digest]:
            return Match(before[0], can_be_new=False)
        for name in IDENTIFIERS:
            if not (users := self.owners(line, name)):
                continue
            if len(users) > 1:
                question = _("Several accounts have %(value)s. Which one is this person's?")
            elif _is_same_person(line, users[0], name):
                return Match(users[0], can_be_new=False)
            else:
                question = _(
                    "%(value)s belongs to %(user)s, whose other details differ. Is it the same "
                    "person? If not, correct the line, or the account under People."
                )
            question %= {"value": getattr(line, name), "user": users[0]}
            is_free = not line.public_username and not any(
                self.owners(line, each) for each in ("roll_number", "email")
            )
            return Match(near=users[:MAX_OFFERED], question=question, can_be_new=is_free)
        return Match()

    def by_likeness(self, line: Line, claimed: set[int]) -> Match:
        """Accounts that another line has `claimed` are no candidates."""
        alike = self.index["number", words.loose_number(line.roll_number)]
        alike = alike or self.index["username", _key(line.roll_number)]
        if near := [user for user in alike if user.pk not in claimed]:
            question = _("The roll number %(number)s is nearly that of an account. Is it theirs?")
            return Match(None, near[:MAX_OFFERED], question % {"number": line.roll_number})
        name = words.loose_name(line.real_name)
        slips = sorted(words.slips(name), key=len, reverse=True)
        named = {user.pk: user for slip in slips for user in self.by_slip.get(slip, [])[:MAX_ALIKE]}
        near = [x for x in named.values() if x.pk not in claimed and not _is_other_number(line, x)]
        same = [user for user in near if name_key(user.real_name) == name_key(line.real_name)]
        # A name alone is weak, so it is enough only where an earlier list gave it.
        if len(same) == 1 and same[0].listed_as and not _differences(line, same[0]):
            return Match(same[0], same)
        question = _("An account has this name, or nearly. Is it the same person?")
        return Match(None, near[:MAX_OFFERED], question if near else "")

    def clash(self, line: Line, user: User) -> str:
        for name in ("roll_number", "email"):
            owners = self.index[name, _key(getattr(line, name))]
            if owners and user not in owners:
                named = {"user": user, "other": owners[0], "value": getattr(line, name)}
                return _("It means %(user)s, but %(value)s belongs to %(other)s.") % named
        return ""


def _is_same_person(line: Line, user: User, matched: str) -> bool:
    if _differences(line, user) - {"email"}:
        return False
    if matched == "username" and line.public_username:
        return True
    # Anyone can sign up with a classmate's roll number, and a sorted column can slip by a row.
    return words.names_agree(line.real_name, user.real_name)


def _differences(line: Line, user: User) -> set[str]:
    pairs = {
        "username": (_key(line.public_username), _key(user.username)),
        "roll_number": (words.loose_number(line.roll_number), words.loose_number(user.roll_number)),
        "email": (_key(line.email), _key(user.email)),
    }
    return {name for name, (one, other) in pairs.items() if one and other and one != other}


def _is_other_number(line: Line, user: User) -> bool:
    """Namesakes are common, so roll numbers tell them apart, unless one could be mistyped."""
    if not line.roll_number or not user.roll_number:
        return False
    one, other = (words.slips(words.loose_number(x.roll_number)) for x in (line, user))
    is_namesake = words.loose_name(line.real_name) == words.loose_name(user.real_name)
    return not (is_namesake and one & other)
