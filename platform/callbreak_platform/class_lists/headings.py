"""What a column's heading says that it holds."""

import re
from functools import lru_cache

from callbreak_platform.class_lists.words import has_address, words_of

HEADER_WITHIN = 30
IGNORE = "ignore"

_WHOSE = "(students?|candidates?|participants?|learners?|pupils?|members?)"
_NUMBER = "(number|num|no|nr|id|code)"
# Each must fit all of a heading's letters and digits. For one use, an earlier line is preferred.
_HEADINGS = [
    ("real_name", f"{_WHOSE}?(real|full|complete)name|{_WHOSE}name|nameof(the)?{_WHOSE}"),
    ("real_name", "names?|(sortable|display)name|lastnamefirstname|nombrecompleto|naam|नाम|姓名"),
    ("real_name", _WHOSE),
    ("first_name", f"{_WHOSE}?(first|given|fore)names?|first|vorname|prenom|nombres?|voornaam"),
    ("middle_name", "middle(names?|initial)?|tussenvoegsel"),
    ("last_name", f"{_WHOSE}?(last|family|sur)name|last|(nach|familien)name|achternaam|थर"),
    ("last_name", "nom(defamille)?|apellidos?|cognome|sobrenome"),
    ("roll_number", f"({_WHOSE}|class|exam|university|college|campus)?roll{_NUMBER}?"),
    ("roll_number", f"{_WHOSE}(id)?{_NUMBER}|idnumber|sisuserid|orgdefinedid|sid|学号"),
    ("roll_number", f"(matric(ulation)?|matrikel|matr|mat)({_NUMBER}|nummer)|matri(c|cul[ae]|kel)"),
    ("roll_number", f"(registration|regd?|enroll?ment|admission|symbol|index|candidate){_NUMBER}"),
    ("roll_number", "usn|prn|nim|numero(d?etudiant)|studentnummer"),
    ("roll_number", "id|idno|identifier"),
    ("email", f"{_WHOSE}?e?mail(address|adresse|id)?|courriel|correo(electronico)?|इमेल"),
    ("username", "username|benutzername"),
    ("username", "(sis)?login(id|name)?"),
    ("group", "(project)?(groups?|teams?)(name)?|gruppen?|groupe|grupo|equipe|equipo|समूह"),
    ("group", f"(project)?(group|team){_NUMBER}"),
    # These can look like names or roll numbers, and are neither.
    (IGNORE, "github.*|.*(phone|mobile|contact|birth|date|grade|score|marks|points|total).*"),
    (IGNORE, "(father|mother|parent|guardian|teacher|tutor|supervisor|course|section).*"),
    (IGNORE, "department|institution|programme|program|city|status|notes?|comments?|remarks?"),
]
_PATTERNS = [(use, re.compile(pattern)) for use, pattern in _HEADINGS]


def meaning(heading: str) -> tuple[str, int] | None:
    """Its use, and a rank by which the lowest is preferred."""
    return _meaning(heading[:100])


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> tuple[str, int] | None:
    bare = re.sub(r"\(.*\)", "", heading)
    key = "".join(words_of(re.sub("(?<=.)#", "no", bare)))
    fits = ((use, rank) for rank, (use, each) in enumerate(_PATTERNS) if each.fullmatch(key))
    return next(fits, None)


def known_headings(cells: list[str]) -> int:
    """How many uses a row names. It is 0 unless one of them tells who a person is."""
    uses = {found[0] for found in map(meaning, filter(None, cells)) if found} - {IGNORE}
    is_header = uses - {"group"} and not any(map(has_address, cells))
    return len(uses) if is_header else 0
