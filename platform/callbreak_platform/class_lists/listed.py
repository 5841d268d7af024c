"""What a line makes of its account, and the notes that say so."""

from dataclasses import dataclass, field

from django.contrib.auth.hashers import make_password
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from callbreak_platform.accounts.look_alikes import TakenNames
from callbreak_platform.accounts.models import User
from callbreak_platform.class_lists.lines import Line
from callbreak_platform.class_lists.matching import Match
from callbreak_platform.class_lists.privacy import made_name, username_gives_away
from callbreak_platform.class_lists.words import loose_number
from callbreak_platform.names import name_key

# What a line can change in an account, and the note if it replaces a value or adds one.
NOTES = {
    "real_name": (gettext_lazy("The name was %(old)s."), gettext_lazy("The name is added.")),
    "roll_number": (
        gettext_lazy("The roll number was %(old)s."),
        gettext_lazy("The roll number is added."),
    ),
    "email": (gettext_lazy("The address was %(old)s."), gettext_lazy("The address is added.")),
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


def listed_people(lines: list[Line], matches: dict[int, Match]) -> list[Listed]:
    """Those lines that are ready. The others get their match's problem or question."""
    taken, listed_names = User.taken_names(), {name_key(line.username) for line in lines}
    people = []
    for line in lines:
        match = matches.get(line.number, Match())
        line.problem, line.question = line.problem or match.problem, line.question or match.question
        if not line.is_ready:
            continue
        if match.user:
            people.append(_existing(line, match.user))
        elif taken.has_look_alike(wanted := line.public_username):
            refusal = _('"%(name)s" looks the same as a name that is taken. Choose another.')
            line.problem = refusal % {"name": wanted}
        else:
            username = wanted or made_name("player", line.digest, taken, listed_names)
            people.append(_new(line, username, taken))
    for each in people:
        if each.applies and each.line.no_group:
            each.notes.append(_('"%(cell)s" names no team.') % {"cell": each.line.no_group[:60]})
    return people


def _new(line: Line, username: str, taken: TakenNames) -> Listed:
    taken.add(username)
    user = User(username=username, key=name_key(username), password=make_password(None))
    user.real_name, user.roll_number, user.email = line.real_name, line.roll_number, line.email
    user.listed_as = line.digest
    listed = Listed(line, user, is_new=True)
    if line.username and line.username != username:
        note = _("Usernames are public, and %(name)s would say who this is, so it is not used.")
        listed.notes.append(note % {"name": line.username})
    return listed


def _existing(line: Line, user: User) -> Listed:
    if user.is_staff:
        return Listed(line, user, applies=False, notes=[_("An organiser: a list changes nothing.")])
    listed = Listed(line, user, applies=user.listed_as != line.digest)
    if user.listed_as and username_gives_away(user.username, user.real_name, user.roll_number):
        listed.notes.append(_("Its public username says who this is. Change it under People."))
    for name in NOTES if listed.applies else ():
        if note := _update(user, name, getattr(line, name)):
            listed.notes.append(note)
    user.listed_as = line.digest
    return listed


def _update(user: User, name: str, new: str) -> str:
    old = getattr(user, name)
    if not new or new == old:
        return ""
    # Whoever reads that address's mail could set a new password.
    if name == "email" and not user.awaits_owner:
        return _("The account is in use, so its address is not changed.")
    # A spreadsheet drops leading zeros, and never adds them.
    is_same_number = name == "roll_number" and old and loose_number(old) == loose_number(new)
    if is_same_number and not new.startswith("0" * (len(old) - len(old.lstrip("0")) + 1)):
        return _("The roll number stays %(old)s.") % {"old": old}
    setattr(user, name, new)
    replaced, added = NOTES[name]
    return str(replaced % {"old": old} if old else added)
