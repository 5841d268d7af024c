"""What a seat's call and cards give away about the rest of its hand."""

import math
from collections.abc import Iterator

from .bits import SPADES, SUIT, each, highest
from .duties import ruled_out_by
from .habits import cashes, side_winners
from .table import TableState, Turn, played_by

# Roughly what each card adds to a call, by its number: three side suits, then spades.
_SIDE = (-0.06,) * 8 + (-0.04, 0.0, 0.16, 0.54, 0.89)
_SPADES = (0.32, 0.32, 0.32, 0.32, 0.34, 0.37, 0.4, 0.44, 0.5, 0.6, 0.74, 0.92, 1.12)
WORTH = (0.0, *_SIDE * 3, *_SPADES)
# How far a call is from its hand's worth, as a standard deviation.
CALL_SPREAD = 0.5

# How much less likely a card is to be in a hand that did not play it when it seemed called for.
CHEAPER_CARD = 0.05
CHEAPER_TRY = 0.2
WINNER = 0.1
LONGER_SUIT = 0.6


class Clues:
    """All that is known or suspected of one hidden hand."""

    def __init__(
        self, seat: int, call: int | None, wanted: int, patience: float, turns: list[Turn]
    ) -> None:
        played = played_by(seat, turns)
        self.seat = seat
        self.size = 13 - played.bit_count()
        # What the cards still in the hand should be worth, and how firmly.
        self.worth = (call or 0) - worth(played)
        self.trust = 0.5 / CALL_SPREAD**2 if call else 0.0
        # The cards that the rules say it cannot hold.
        self.ruled_out = 0
        # By a card's number, the logarithm of how well it suits the seat's play.
        self.fit = [0.0] * 53
        for table, card in turns:
            if table.turn != seat:
                continue
            if table.waiting:
                self.ruled_out |= ruled_out_by(card, table.duty[0])
            if table.won[seat] < wanted:
                for cards, odds in _doubts(card, table, patience):
                    self._doubt(cards & table.live, math.log(odds))
        self._doubt(self.ruled_out, -math.inf)

    def _doubt(self, cards: int, log_odds: float) -> None:
        for card in each(cards):
            self.fit[card.bit_length()] += log_odds


def worth(cards: int) -> float:
    return sum(WORTH[card.bit_length()] for card in each(cards))


def _doubts(card: int, table: TableState, patience: float) -> Iterator[tuple[int, float]]:
    """Cards that a seat which wants tricks would hardly hold and still play this one."""

    def if_eager(odds: float) -> float:
        return patience + (1 - patience) * odds

    suit = SUIT[card.bit_length()]
    lower = suit & card - 1
    if not table.waiting:
        if not cashes(card, table):
            yield side_winners(table), if_eager(WINNER)
        if card != highest(table.live & suit):
            yield lower, if_eager(WINNER)
            yield suit ^ lower, if_eager(LONGER_SUIT)
        return
    beating, led = table.duty[1], SUIT[table.led]
    if not card & beating:
        yield lower, CHEAPER_CARD
        yield beating & (led if suit == led else SPADES), if_eager(WINNER)
    elif len(table.waiting) == 1 or suit != led:
        yield lower & beating, CHEAPER_CARD
    elif card != (best := highest(table.live & suit)):
        yield lower & beating, if_eager(CHEAPER_TRY)
        if not table.trumped & suit:
            yield best, if_eager(WINNER)
