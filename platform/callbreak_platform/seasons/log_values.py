"""The values of a log's line, as they are stored and as they are read.

A bot, team, person or season is stored by its id, so the line always has its present name.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import models
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot
from callbreak_platform.seasons.log_sentences import SENTENCES
from callbreak_platform.seasons.models import LogEntry, Season
from callbreak_platform.times import as_element, in_utc

_NAMED: dict[str, Any] = {model._meta.label_lower: model for model in (Bot, Team, User, Season)}


def stored(value: Any) -> object:
    """Takes text, a number, a time, a season's field, a row, or a list of rows of one model."""
    match value:
        case datetime():
            return {"time": value.isoformat()}
        case models.Field():
            return {"field": value.name}
        case models.Model():
            return stored([value])
        case [models.Model() as first, *_]:
            return {"model": first._meta.label_lower, "ids": [each.pk for each in value]}
    return value


def as_text(line: LogEntry) -> str:
    """For the API and the season's file, which are the same for every reader."""
    return _worded(line, str, in_utc)


def with_time_and_author(line: LogEntry) -> str:
    return f"{in_utc(line.at)}, {line.by or _('the site')}: {as_text(line)}"


def as_html(line: LogEntry) -> SafeString:
    return mark_safe(_worded(line, escape, as_element))


def _worded(line: LogEntry, text: Callable[[object], str], time: Callable[[datetime], str]) -> str:
    def read(value: Any) -> object:
        match value:
            case {"time": when}:
                return time(datetime.fromisoformat(when))
            case {"field": name}:
                field = Season._meta.get_field(name)
                return text(getattr(field, "verbose_name", name))
            case {"model": label, "ids": ids}:
                rows = _NAMED[label].objects.in_bulk(ids)
                return text(", ".join(str(rows.get(pk, _("(deleted)"))) for pk in ids))
            case {"run": pieces}:
                return "".join(str(read(each)) for each in pieces)
        return value if isinstance(value, int) else text(value)

    sentence = SENTENCES[line.kind] % {name: read(value) for name, value in line.values.items()}
    return f"{sentence} {text(line.note)}".strip()
