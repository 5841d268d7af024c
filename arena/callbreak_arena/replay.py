"""The replay, format 1: all that is needed to watch a match and to referee it again."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from callbreak_arena import rules as rule_book
from callbreak_arena.limits import Limits
from callbreak_arena.rules import Card, Rules
from callbreak_arena.rules.deal import RedealReason

FORMAT = 1

FaultKind = Literal["timeout", "crash", "bad_reply", "illegal", "memory", "output"]

_FOUR = Meta(min_length=4, max_length=4)
SeatNumber = Annotated[int, Meta(ge=0, le=3)]
Points = Annotated[list[Annotated[float, Meta(ge=-1e9, le=1e9)]], _FOUR]
Counts = Annotated[list[int], _FOUR]
Times = Annotated[list[Annotated[float, Meta(ge=0, le=1e9)] | None], _FOUR]


class SeatRecord(Struct, omit_defaults=True):
    """Who sat here. Only a site's replay has the ids."""

    name: str
    bot: int | str | None = None
    version: int | str | None = None
    previous: int | str | msgspec.UnsetType | None = msgspec.UNSET


class TrickRecord(Struct):
    leader: int
    cards: Annotated[list[Card], _FOUR]
    winner: int
    ms: Times | None = None


class Redeal(Struct, omit_defaults=True):
    reason: RedealReason
    hands: list[list[Card]]
    calls: Counts | None = None
    call_ms: Times | None = None


class RoundRecord(Struct, kw_only=True):
    dealer: SeatNumber
    redeals: list[Redeal] = []
    hands: list[list[Card]]
    calls: Counts
    call_ms: Times | None = None
    tricks: list[TrickRecord]
    won: Counts
    scores: Points


class Fault(Struct, frozen=True):
    seat: SeatNumber
    kind: FaultKind
    round: int | None = None
    trick: int | None = None
    attempt: int | None = None
    message: str = ""


class Replay(Struct, kw_only=True):
    format: int
    rules: Rules
    limits: Limits | None = None
    seed: str | None = None
    seats: Annotated[list[SeatRecord], _FOUR]
    rounds: list[RoundRecord]
    faults: list[Fault] = []
    totals: Points
    places: Counts
    set: int | str | msgspec.UnsetType | None = msgspec.UNSET
    rated: bool | msgspec.UnsetType = msgspec.UNSET

    def counted_totals(self) -> list[int]:
        """By seat, in tenths."""
        totals = [rule_book.tenths(total) for total in self.totals]
        return rule_book.counted_totals(totals, {fault.seat for fault in self.faults})


def encode_replay(replay: Replay) -> bytes:
    """One line of JSON, with its newline."""
    return msgspec.json.encode(replay) + b"\n"


def decode_replay(stored: bytes) -> Replay:
    """For what `encode_replay` wrote. A user's file goes through `replay_files`."""
    return msgspec.json.decode(stored, type=Replay)
