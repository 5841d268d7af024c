"""How each opponent leads, as the match's earlier rounds have shown it.

The same calls lose points against players who draw trumps and win points against those who cash
their aces, so it pays to know.
"""

import functools

from callbreak_arena.house.strategy import EARLIER_ROUNDS, Message
from callbreak_arena.rules import SEATS, Card, Rules

from .bits import SIDE_SUITS, SPADES, SUIT, highest
from .duties import duties_under
from .table import TableState, played_by, retrace

# Only early leads from suits with plenty left say anything about a player.
TELLING_TRICKS = 9
TELLING_LENGTH = 8
# Even a patient player cashes a winner now and then, so a pass counts for more than one chance.
PASS_WEIGHT = 1.5
PATIENCE_OF_A_STRANGER = 0.05


def patience(request: Message, rules: Rules) -> list[float]:
    """By seat, the chance that it plays the patient way. The champion does."""
    me = request["seat"]
    chances: list[tuple[int, bool]] = []
    for tricks in request.get(EARLIER_ROUNDS, ()):
        cards = tuple(card for trick in tricks for card in trick["cards"])
        chances += _chances(me, tricks[0]["leader"], cards, rules)
    by_seat = []
    for seat in SEATS:
        passes = [passed for leader, passed in chances if leader == seat]
        share = (PASS_WEIGHT * sum(passes) + PATIENCE_OF_A_STRANGER) / (len(passes) + 1)
        by_seat.append(1.0 if seat == me else min(share, 1.0))
    return by_seat


@functools.lru_cache(maxsize=512)
def _chances(
    me: int, leader: int, cards: tuple[Card, ...], rules: Rules
) -> tuple[tuple[int, bool], ...]:
    """Each chance to cash a winner in a finished round, as (seat, passed it up)."""
    turns, _ = retrace({"dealer": leader - 1, "trick": cards}, duties_under(rules))
    # Up to the champion's own last card, when the hands are as good as known.
    known = turns[: max(number for number, turn in enumerate(turns) if turn.table.turn == me)]
    dealt = [played_by(seat, known) for seat in SEATS]
    return tuple(
        (table.turn, not cashes(card, table))
        for table, card in turns[: 4 * TELLING_TRICKS : 4]
        if dealt[table.turn] & side_winners(table, TELLING_LENGTH)
    )


def side_winners(table: TableState, least_length: int = 1) -> int:
    """The best live card of each side suit that nobody is known to trump."""
    suits = [table.live & suit for suit in SIDE_SUITS if not table.trumped & suit]
    return sum(highest(cards) for cards in suits if cards.bit_count() >= least_length)


def cashes(card: int, table: TableState) -> bool:
    return not card & SPADES and card == highest(table.live & SUIT[card.bit_length()])
