"""The positions that bots get wrong, each as a deal that leads up to it.

A bot may remember what it has seen, so it is never dropped into the middle of a round. It gets the
hand, calls, and sees the others play the cards that make the position.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from callbreak_arena.rules import (
    DECK,
    SEATS,
    TRICKS,
    Card,
    Deal,
    IllegalMoveError,
    Rules,
    best_card,
    redeal_reason,
    suit,
)


@dataclass(frozen=True)
class Position:
    title: str
    hand: str
    # The cards that are played before the bot's turn, or None if its call is what is tried. Any
    # that the bot itself plays is forced.
    before: str | None = None
    # Whether the others call as little as they can in the first deal.
    low_calls: bool = False

    @property
    def cards_before(self) -> list[Card]:
        return (self.before or "").split()

    @property
    def trick(self) -> int | None:
        return None if self.before is None else len(self.cards_before) // 4 + 1


_NO_HEARTS = "AC 9C 7C 5C 2C KD TD 8D 4D"
_POOR = "2S 5H 4H 3H 2H 5C 4C 3C 2C JD 4D 3D 2D"

POSITIONS = (
    Position("the lowest call", _POOR),
    Position("the highest call", "AS KS QS JS TS 9S 8S AH KH AC KC AD KD"),
    Position("a redeal", _POOR, low_calls=True),
    Position("the lead", "KS 7S 2S QH 8H 3H AC 9C 5C JD TD 6D 2D", ""),
    Position("must beat", "QS 8S 2S KH 7H 4H AC 9C 5C JD TD 6D 2D", "9H"),
    Position("must beat, with a ten", "QS 8S 2S TH 8H 2H AC 9C 5C JD 7D 6D 2D", "3H 9H"),
    Position("must beat, with an ace", "QS 8S 2S AH QH 2H KC 9C 5C JD TD 6D 2D", "5H 9H KH"),
    Position("must beat a spade", "KS 9S 3S JH 8H 2H AC 9C 5C JD TD 6D 2D", "4S JS"),
    Position("cannot beat", "AS 8S 2S JH 7H 4H KC 9C 5C JD TD 6D 2D", "9H AH"),
    Position("must trump", f"JS 8S 6S 3S {_NO_HEARTS}", "9H KH"),
    Position("must overtrump", f"QS 9S 4S 2S {_NO_HEARTS}", "9H KH 7S"),
    Position("must top two trumps", f"KS 9S 6S 5H {_NO_HEARTS}", "AH 3H 4H 5H 9H 5S JS"),
    Position("cannot overtrump", f"7S 6S 4S 3S {_NO_HEARTS}", "9H KH JS"),
    Position("a trick already trumped", "KS 8S 2S KH 7H 2H AC 9C 5C JD TD 6D 2D", "4H JH 5S"),
    Position("neither the suit nor a spade", f"3S QC 8C 6D {_NO_HEARTS}", "AS 3S 5S 9S QH"),
)


class PositionDeals:
    """Deals a position to the bot at `seat`. Each redeal shuffles the other hands anew."""

    seed = None

    def __init__(self, position: Position, seat: int, rules: Rules) -> None:
        self._position, self._seat, self._rules = position, seat, rules
        *self._players, turn = _turns(position.cards_before)
        self._leader = (seat - turn) % 4
        self.first_dealer = (self._leader - 1) % 4

    def hands(self, round_number: int, attempt: int) -> list[list[Card]]:
        position = self._position
        if attempt and position.low_calls:
            # A bot that keeps its old hand after a redeal must come to grief.
            position = replace(position, hand="AS QS 9S 6S KH TH 8H QC 9C 7C AD 8D 6D")
        dice = random.Random(f"{position.title} {attempt}")
        shuffles = (self._shuffled(position, dice) for _ in range(10_000))
        return next(filter(self._leads_there, shuffles))

    def _shuffled(self, position: Position, dice: random.Random) -> list[list[Card]]:
        hands: list[list[Card]] = [[] for _ in SEATS]
        void: list[str | None] = [None] * 4
        before = position.cards_before
        for place, (player, card) in enumerate(zip(self._players, before, strict=True)):
            seat, led = (self._leader + player) % 4, suit(before[place - place % 4])
            hands[seat].append(card)
            void[seat] = led if suit(card) != led else void[seat]
        hands[self._seat] = position.hand.split()
        left = [card for card in DECK if not any(card in hand for hand in hands)]
        for seat in sorted(SEATS, key=lambda seat: void[seat] is None):
            allowed = [card for card in left if suit(card) != void[seat]]
            hands[seat] += dice.sample(allowed, TRICKS - len(hands[seat]))
            left = [card for card in left if card not in hands[seat]]
        return hands

    def _leads_there(self, hands: list[list[Card]]) -> bool:
        deal = Deal(hands, self.first_dealer, self._rules)
        for _ in SEATS:
            deal.call(self._rules.min_call)
        try:
            for card in self._position.cards_before:
                deal.play(card)
        except IllegalMoveError:
            return False
        return redeal_reason(hands, self._rules) is None


def _turns(cards: list[Card]) -> Iterator[int]:
    """Who plays each card and then the next, counting from the first leader."""
    leader = 0
    for start in range(0, len(cards) + 1, 4):
        trick = cards[start : start + 4]
        yield from ((leader + step) % 4 for step in range(min(len(trick) + 1, 4)))
        if len(trick) == 4:
            leader += trick.index(best_card(trick))
