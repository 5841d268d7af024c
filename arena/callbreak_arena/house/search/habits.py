"""How each opponent leads, as the match's earlier rounds have shown it.

This is all that the champion remembers between requests. The same calls lose points against
players who draw trumps and win points against those who cash their aces, so it pays to know.
"""

from callbreak_arena.rules import SEATS

from .bits import SIDE_SUITS, SPADES, SUIT, highest
from .table import TableState, Turn, played_by

# Only early leads from suits with plenty left say anything about a player.
TELLING_TRICKS = 9
TELLING_LENGTH = 8
# Even a patient player cashes a winner now and then, so a pass counts for more than one chance.
PASS_WEIGHT = 1.5
PATIENCE_OF_A_STRANGER = 0.05

# By the champion's seat and the round: each chance to cash a winner, as (seat, passed it up).
# A new match overwrites each round before it reads it.
_chances: dict[tuple[int, int], list[tuple[int, bool]]] = {}


def remember(me: int, round_number: int, turns: list[Turn]) -> None:
    """Takes note of a deal at its last trick, when the hands are as good as known."""
    dealt = [played_by(seat, turns) for seat in SEATS]
    _chances[me, round_number] = [
        (table.turn, not cashes(card, table))
        for table, card in turns[: 4 * TELLING_TRICKS : 4]
        if dealt[table.turn] & side_winners(table, TELLING_LENGTH)
    ]


def patience(me: int, round_number: int) -> list[float]:
    """By seat, the chance that it plays the patient way. The champion does."""
    chances = [each for past in range(1, round_number) for each in _chances.get((me, past), ())]
    by_seat = []
    for seat in SEATS:
        passes = [passed for leader, passed in chances if leader == seat]
        share = (PASS_WEIGHT * sum(passes) + PATIENCE_OF_A_STRANGER) / (len(passes) + 1)
        by_seat.append(1.0 if seat == me else min(share, 1.0))
    return by_seat


def side_winners(table: TableState, least_length: int = 1) -> int:
    """The best live card of each side suit that nobody is known to trump."""
    suits = [table.live & suit for suit in SIDE_SUITS if not table.trumped & suit]
    return sum(highest(cards) for cards in suits if cards.bit_count() >= least_length)


def cashes(card: int, table: TableState) -> bool:
    return not card & SPADES and card == highest(table.live & SUIT[card.bit_length()])
