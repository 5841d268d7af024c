"""A bot's private log: what it printed, in parts headed by the request that each followed.

    === start ===
    === round 2, deal 1, call ===
    === round 2, deal 1, trick 7 ===
    === round 2, deal 1, round_end ===
    === end ===
    === fault ===

A line of the bot's own that could pass for a heading gets a space before it.
"""

import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

KEPT_BYTES = 64 * 1024

_HEADING = re.compile(
    r"^=== (?:round (\d+), deal (\d+), )?(?:trick (\d+)|(start|call|round_end|end|fault)) ===\n",
    re.MULTILINE,
)
_ENDS_IN_CUT = re.compile(r"\n\[[\d,]+ bytes left out\]\n\Z")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_COLOURS = re.compile("\x1b\\[[0-9;]{0,40}m")


class Place(NamedTuple):
    """`request` is a request's type, or "fault" for the referee's closing words.

    `attempt` counts the round's earlier deals, as in a replay. `trick` is set for "play" alone.
    """

    request: str
    round: int | None = None
    attempt: int | None = None
    trick: int | None = None


class LogPart(NamedTuple):
    place: Place
    text: str


def split_log(log: str) -> list[LogPart]:
    """The parts of a log, in order."""
    headings = list(_HEADING.finditer(log))
    ends = [heading.start() for heading in headings[1:]] + [len(log)]
    parts = []
    for heading, end in zip(headings, ends, strict=False):
        number, deal, trick = (int(digits) if digits else None for digits in heading.groups()[:3])
        place = Place(heading[4] or "play", number, deal and deal - 1, trick)
        parts.append(LogPart(place, log[heading.end() : end]))
    return parts


def ends_in_cut(text: str) -> bool:
    """Whether all that was printed between this part and the log's next one was left out."""
    return bool(_ENDS_IN_CUT.search(text))


class BotLog:
    """Keeps the first and the last KEPT_BYTES of what a bot prints."""

    def __init__(self) -> None:
        self.place = Place("start")
        self.closing_words = ""
        self._head: deque[tuple[Place, bytearray]] = deque()
        self._tail: deque[tuple[Place, bytearray]] = deque()
        self._head_bytes = self._tail_bytes = self._dropped_bytes = 0

    def write(self, printed: bytes) -> None:
        room = KEPT_BYTES - self._head_bytes
        self._head_bytes += self._append(self._head, printed[:room])
        self._tail_bytes += self._append(self._tail, printed[room:])
        while (excess := self._tail_bytes - KEPT_BYTES) > 0:
            oldest = self._tail[0][1]
            dropped = min(excess, len(oldest))
            del oldest[:dropped]
            self._tail_bytes -= dropped
            self._dropped_bytes += dropped
            if not oldest:
                self._tail.popleft()

    def _append(self, parts: deque[tuple[Place, bytearray]], printed: bytes) -> int:
        if parts and parts[-1][0] == self.place:
            parts[-1][1].extend(printed)
        elif printed:
            parts.append((self.place, bytearray(printed)))
        return len(printed)

    def last_printed(self, size: int) -> bytes:
        """The end of what followed the latest request."""
        parts = [*self._head, *self._tail]
        return b"".join(printed for place, printed in parts if place == self.place)[-size:]

    def text(self, renumber: Callable[[Place], Place] = lambda place: place) -> str:
        joined: dict[Place, bytes] = {}
        gap = f"\n[{self._dropped_bytes:,} bytes left out]\n".encode()
        cut = [(self._head[-1][0], bytearray(gap))] if self._dropped_bytes else []
        for place, printed in [*self._head, *cut, *self._tail]:
            joined[place] = joined.get(place, b"") + printed
        parts = [(renumber(place), data.decode(errors="replace")) for place, data in joined.items()]
        if self.closing_words:
            parts.append((Place("fault"), self.closing_words))
        return "".join(_heading(place) + _plain(text) for place, text in parts)


def _heading(place: Place) -> str:
    deal = f"round {place.round}, deal {(place.attempt or 0) + 1}, " if place.round else ""
    return f"=== {deal}{f'trick {place.trick}' if place.trick else place.request} ===\n"


def _plain(text: str) -> str:
    """Whole lines that no terminal obeys, no database refuses and no reader takes for headings."""
    text = _COLOURS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    text = _CONTROLS.sub("?", text).removesuffix("\n") + "\n"
    return _HEADING.sub(r" \g<0>", text)
