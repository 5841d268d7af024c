"""Whose row each one is. A mark is never given on a guess."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from callbreak_platform.accounts.models import User
from callbreak_platform.class_lists import words
from callbreak_platform.class_lists.lines import Line
from callbreak_platform.class_lists.matching import Match, find_accounts
from callbreak_platform.seasons.credit import Person
from callbreak_platform.seasons.models import Member


@dataclass(frozen=True)
class Student:
    person: Person | None = None
    # Why there is no person, or what to know about this one.
    note: str = ""
    # The accounts that the organiser can choose from.
    near: list[User] = field(default_factory=list)


def find_students(lines: list[Line], deleted: list[Member]) -> dict[int, Student]:
    """By line number. `deleted` has the deleted accounts whose results the season keeps."""
    matches = find_accounts([line for line in lines if not line.problem], User.objects.all())
    names = Counter(words.loose_name(line.real_name) for line in lines)
    kept = defaultdict(list)
    for member in deleted:
        kept[words.loose_number(member.roll_number)].append(member)
    found = {}
    for line in lines:
        match = matches.get(line.number, Match(problem=line.problem))
        student = _student(line, match, names[words.loose_name(line.real_name)] > 1)
        gone = [x for x in kept[words.loose_number(line.roll_number)] if _is_theirs(line, x)]
        if gone and not (student.person and line.answer.isdigit()):
            student = _deleted(student, gone)
        found[line.number] = student
    times = Counter(student.person for student in found.values())
    twice = _("Another row means the same person, so neither is filled in.")
    return {
        number: Student(None, twice, each.near) if each.person and times[each.person] > 1 else each
        for number, each in found.items()
    }


def _student(line: Line, match: Match, has_namesake: bool) -> Student:
    user = match.user
    if match.problem:
        return Student(None, match.problem, match.near)
    if user is None:
        if len(match.near) == 1 and _lost_its_zeros(line, match.near[0]):
            return Student(match.near[0], _("The roll number is written in another way."))
        return Student(None, match.question or _("No account matches it."), match.near)
    if line.answer.isdigit():
        return Student(user, _("You chose this account."), match.near or [user])
    # The class list takes a name or a username at its word. A mark needs more.
    is_by_name = bool(match.near)
    if (is_by_name and has_namesake) or not words.names_agree(line.real_name, user.real_name):
        return Student(None, _("It may be this account. Is it the same person?"), [user])
    return Student(user, _("Only the name matches.") if is_by_name else "")


def _lost_its_zeros(line: Line, user: User) -> bool:
    """A spreadsheet turns `0040071` into `40071`. The name must agree, and the address."""
    is_named = bool(line.real_name and user.real_name)
    other_address = line.email and user.email and line.email.lower() != user.email.lower()
    is_rewritten = line.roll_number != user.roll_number
    return is_named and is_rewritten and not other_address and _is_theirs(line, user)


def _is_theirs(line: Line, person: Person) -> bool:
    number = words.loose_number(line.roll_number)
    is_same = bool(number) and number == words.loose_number(person.roll_number)
    return is_same and words.names_agree(line.real_name, person.real_name)


def _deleted(living: Student, gone: list[Member]) -> Student:
    if len(gone) == 1 and not living.person:
        return Student(gone[0], _("The account was deleted, and the season kept its result."))
    note = _("A deleted account had this roll number too. The grade sheet has each one's result.")
    return Student(None, note, [living.person] if isinstance(living.person, User) else [])
