"""What a review says of each decision. All figures are expected points."""

from typing import Any, Literal

from msgspec import Struct, structs

from callbreak_arena.game import Move

Kind = Literal["call_high", "call_low", "lead", "follow", "trump", "discard"]
KIND_WORDS: dict[Kind, str] = {
    "call_high": "Calling too high",
    "call_low": "Calling too low",
    "lead": "Leading",
    "follow": "Following suit",
    "trump": "Trumping",
    "discard": "Discarding",
}
# Each part's title and kinds.
PARTS: dict[str, tuple[str, list[Kind]]] = {
    "call": ("By calls", ["call_high", "call_low"]),
    "play": ("By cards", ["lead", "follow", "trump", "discard"]),
}


class Verdict(Struct, frozen=True, kw_only=True):
    """One decision that had more than one legal choice."""

    round: int
    # Which of the round's cancelled deals it was in, from 1. None in the deal that was played.
    redeal: int | None
    # None for a call.
    trick: int | None
    # Its place among the four calls, or the trick's four cards, from 1.
    place: int
    seat: int
    chose: Move
    best: Move
    # None for a call that was the best.
    kind: Kind | None
    # Noise can make this a little below 0. It is kept so, or noise would add up to a loss.
    loss: float
    # The standard error of `loss`.
    error: float
    # What a report adds up: `loss`, less what an earlier decision has been charged for.
    counted_loss: float
    mistake: bool
    # The seat's score for the round after each legal choice.
    values: dict[str, float]

    @property
    def link(self) -> str:
        """The end of the viewer's address for this decision."""
        deal = f"&redeal={self.redeal}" if self.redeal else ""
        move = f"trick={self.trick}&card" if self.trick else "call"
        return f"#round={self.round}{deal}&{move}={self.place}&seat={self.seat}"

    def plain(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        return structs.asdict(self) | {"link": self.link}
