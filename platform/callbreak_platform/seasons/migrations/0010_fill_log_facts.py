"""Reads the English that releases stored in seasons' logs. Each line keeps its words."""

import re
from datetime import datetime
from typing import Any

from django.db import migrations

# A kind, its values and a note.
Facts = tuple[str, dict[str, Any], str]
Ids = dict[str, int]

TIME = r"2\d{3}-\d\d-\d\d \d\d:\d\d UTC"
PATTERNS = {
    "count": r"\d+",
    "round": r"\d+",
    "rounds": r"\d+",
    "leg": r"\d+",
    "hash": r"\w+",
    "seed": r"\w+",
    "until": TIME,
    "part": r"Group \w|Division \d+|Knockout",
}
SENTENCES = [
    ("opened", "Opened the season. The hash of its master seed is {hash}."),
    ("changed_description", "Changed its description."),
    ("entered_all", "Entered every team that had a bot and no entry: {count} in all."),
    ("invited", "Invited {count} team."),
    ("invited", "Invited {count} teams."),
    ("uninvited", "Took back the invitation of {count} team."),
    ("uninvited", "Took back the invitation of {count} teams."),
    ("extended", "Extended one team's deadline to {until}. Play waits for it."),
    ("ended_extension", "Ended one team's extension."),
    ("started", "Started it. Later uploads do not count."),
    ("started_on_time", "Started it at its set time."),
    ("began_exhibition", "Play began."),
    ("began", "Play began, with {count} entries. Rounds planned: {rounds}."),
    ("began_in_parts", "Play began, with {count} entries."),
    ("began_as_part", "Play began, with {count} entries. The hash of its master seed is {hash}."),
    ("part_began", "{part} began, with {count} entries. The hash of its master seed is {hash}."),
    ("paused", "Paused it."),
    ("paused_by_failure", "Paused it, because a set could not be played. No bot is to blame."),
    ("resumed", "Resumed it."),
    ("replayed", "Had a failed set played again."),
    ("replayed_in_round", "Had a failed set of round {round} played again."),
    ("replayed_in_leg", "Had a failed set of leg {leg} of the decider played again."),
    ("showed_round", "Began the show of round {round}."),
    ("showed_leg", "Began the show of leg {leg} of the decider."),
    ("revealed_round", "Revealed round {round}."),
    ("revealed_leg", "Revealed leg {leg} of the decider."),
    ("revealed_decider", "Revealed the decider, up to leg {leg}."),
    ("no_knockout", "There is no knockout, because fewer than two bots went on."),
    ("ended", "The season ended. Its master seed was {seed}."),
    ("cancelled", "Cancelled it. Its master seed was {seed}."),
]
# The words before a bot's name, and after it. A reason may follow.
ABOUT_A_BOT = [
    ("left_out_qualifier", "Left out ", ", which qualified but is a baseline or has no author."),
    ("left_out_voided", "Left out ", ", which an organiser had voided."),
    ("left_out_no_version", "Left out ", ", which had no passing version in time."),
    ("withdrew_early", "Withdrew ", " before the start."),
    ("withdrew_ownerless", "Withdrew ", ", whose author deleted their account."),
    ("withdrew", "Withdrew ", "."),
    ("disqualified", "Disqualified ", "."),
    ("entered", "Entered ", "."),
]


def _pattern(sentence: str) -> re.Pattern[str]:
    def group(found: re.Match[str]) -> str:
        return f"(?P<{found[1]}>{PATTERNS[found[1]]})"

    return re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(sentence)), re.ASCII)


def _time(text: str) -> object:
    try:
        return {"time": datetime.strptime(f"{text}+0000", "%Y-%m-%d %H:%M UTC%z").isoformat()}
    except ValueError:
        return text


def _value(name: str, text: str) -> object:
    if name == "until":
        return _time(text)
    return int(text) if PATTERNS[name] == r"\d+" else text


def _bots(ids: list[int]) -> object:
    return {"model": "bots.bot", "ids": ids}


def _ids_by_name(bots: Any) -> Ids:
    """A name that a bot has today comes before one that another had."""
    rows = list(bots.values_list("pk", "name", "former_names"))
    former = {name: pk for pk, _, names in rows for name in names}
    return former | {name: pk for pk, name, _ in rows}


def _about_a_bot(text: str, ids: Ids) -> Facts | None:
    for kind, before, after in ABOUT_A_BOT:
        if not text.startswith(before):
            continue
        rest = text.removeprefix(before)
        # A name can hold a full stop, so the longest that fits is taken.
        for end in reversed(list(re.finditer(rf"{re.escape(after)}(?: |$)", rest))):
            if (name := rest[: end.start()]) in ids:
                return kind, {"bot": _bots([ids[name]])}, rest[end.end() :]
    return None


def _listed(text: str, ids: Ids) -> list[int] | None:
    """The bots in a list of names, which can hold commas themselves. None if one is unknown."""
    found, name = [], []
    for piece in text.split(", "):
        name.append(piece)
        if ", ".join(name) in ids:
            found.append(ids[", ".join(name)])
            name = []
    return None if name else found


def _qualified(text: str, ids: Ids) -> Facts | None:
    if text.startswith("These went on from "):
        rest = text.removeprefix("These went on from ").removesuffix(".")
        for colon in re.finditer(": ", rest):
            if bots := _listed(rest[colon.end() :], ids):
                return "qualified", {"earlier": rest[: colon.start()], "bots": _bots(bots)}, ""
    return None


def _facts(text: str, patterns: list[tuple[str, re.Pattern[str]]], ids: Ids) -> Facts:
    for kind, pattern in patterns:
        if (found := pattern.fullmatch(text)) and "with 1 entries" not in text:
            return kind, {name: _value(name, each) for name, each in found.groupdict().items()}, ""
    if facts := _about_a_bot(text, ids) or _qualified(text, ids):
        return facts
    if text.startswith(("Left out ", "Withdrew ", "Disqualified ", "These went on ")):
        # A bot that is not known by that name. In a note, an organiser can still replace it.
        return "as_written", {"words": ""}, text
    pieces = [_time(each) if n % 2 else each for n, each in enumerate(re.split(f"({TIME})", text))]
    return "as_written", {"words": {"run": pieces}}, ""


def fill(apps: Any, schema_editor: Any) -> None:
    bots = apps.get_model("bots", "Bot").objects
    users = dict(apps.get_model("accounts", "User").objects.values_list("username", "pk"))
    patterns = [(kind, _pattern(sentence)) for kind, sentence in SENTENCES]
    everywhere = _ids_by_name(bots)
    for season in apps.get_model("seasons", "Season").objects.all():
        ids = everywhere | _ids_by_name(bots.filter(entries__season=season))
        for line in season.log.all():
            line.kind, line.values, line.note = _facts(line.note, patterns, ids)
            line.user_id, line.by_site = users.get(line.by), not line.by
            line.save()


class Migration(migrations.Migration):
    dependencies = [("seasons", "0009_log_facts"), ("bots", "0007_former_names")]

    operations = [migrations.RunPython(fill)]
