"""A time as people read it, and as a season's log stores it."""

import re
from datetime import UTC, datetime

from django.utils.timezone import localtime

_IN_A_LOG = "%Y-%m-%d %H:%M UTC"
_LOGGED = re.compile(r"(\d{4}-\d\d-\d\d \d\d:\d\d UTC)", re.ASCII)


def for_reader(when: datetime) -> str:
    """Such as `5 Mar 2031, 17:45 UTC+5:45`, in the reader's zone. site.js writes the same.

    The zone is an offset, because some have no short name, and `IST` is three different ones.
    """
    local = localtime(when)
    zone = f"{local:%z}"
    offset = f"{zone[0]}{int(zone[1:3])}:{zone[3:5]}".removesuffix(":00").removesuffix("+0")
    return f"{local.day} {local:%b %Y, %H:%M} UTC{offset}"


def for_log(when: datetime) -> str:
    """A log is written once for all readers, and goes into the season's file."""
    return when.astimezone(UTC).strftime(_IN_A_LOG)


def split_at_times(text: str) -> list[str | datetime]:
    """A line of a log, with each time in it as a value."""
    return [_time(part) if n % 2 else part for n, part in enumerate(_LOGGED.split(text))]


def _time(logged: str) -> datetime | str:
    # Organisers type reasons into the log, so this may be no date, or one that no zone can show.
    try:
        when = datetime.strptime(logged, _IN_A_LOG).replace(tzinfo=UTC)
    except ValueError:
        return logged
    return when if datetime.min.year < when.year < datetime.max.year else logged
