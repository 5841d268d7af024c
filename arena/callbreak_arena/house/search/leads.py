"""Two ways to lead in a playout. The lead is where players differ most.

Each is given the leader's hand, the cards that the others hold between them, and the suits that
someone is likely to trump.
"""

import functools

from .bits import RANK, SIDE_SUITS, SPADES, SUITS, highest, lowest

# How much a patient player likes to lead a suit, as (a side suit, spades). The weights were
# fitted to simulated deals, for the most tricks.
# By which of the suit's three best live cards it holds, called A, K and Q whatever they are:
HONOURS = {
    "": (1.2, -1.4),
    "Q": (0.8, -2.4),
    "K": (-0.1, -2.7),
    "KQ": (-0.8, -4.8),
    "A": (-0.1, 5.2),
    "AQ": (-1.0, 2.2),
    "AK": (-0.2, 3.2),
    "AKQ": (0.2, 0.9),
}
# By its length, from one card to five or more:
LENGTH = ((-3.1, -5.1), (-1.5, -1.6), (-0.1, 0.9), (1.0, 2.8), (3.6, 3.2))
# By the others' cards in the suit: none, one or two, three or four, and so on.
OUT = ((4.6, -2.8), (2.3, 0.5), (0.2, 0.4), (-1.1, 1.0), (-1.5, 1.0), (-3.2, 0.2), (-1.3, -0.1))
# By what awaits a side suit, as (with a loser to lead, with a winner):
RISK = {"unknown": (-0.4, -1.5), "trumped": (0.8, -1.9), "no spades out": (0.7, 2.3)}


def eager_lead(hand: int, others: int, trumped: int) -> int:
    """Cashes a side suit's winner if there is one, or else leads low from the shortest."""
    choice, best = 0, -1000
    for suit in SIDE_SUITS:
        if mine := hand & suit:
            out = others & suit
            if mine > out and ((out and not trumped & suit) or not others & SPADES):
                card, appeal = 1 << mine.bit_length() - 1, out.bit_count()
            elif best >= 0:
                continue
            else:
                card, length = mine & -mine, mine.bit_count()
                guards_king = length == 2 and RANK[mine.bit_length()] == 13
                appeal = -500 * guards_king - 20 * length - RANK[card.bit_length()]
            if appeal > best:
                choice, best = card, appeal
    return choice or (highest(hand) if hand > others else lowest(hand))


def patient_lead(hand: int, others: int, trumped: int) -> int:
    """Works on its long suits, makes the others spend their spades, and keeps its winners."""
    choice, best = 0, -1000.0
    spades_out = others & SPADES > 0
    for suit in SUITS:
        if mine := hand & suit:
            appeal, card = weigh_lead(mine, others & suit, trumped & suit, spades_out)
            if appeal > best:
                choice, best = card, appeal
    return choice


@functools.lru_cache(maxsize=1 << 11)
def weigh_lead(mine: int, out: int, trumped: int, spades_out: bool) -> tuple[float, int]:
    """How much a patient player likes to lead one suit, and the card that it would lead."""
    ace, king, queen = _best_three(mine | out)
    honours = ("A" if mine & ace else "") + ("K" if mine & king else "")
    honours += "Q" if mine & queen else ""
    is_spades, is_winner, length = mine & SPADES > 0, mine > out, mine.bit_count()
    appeal = (
        HONOURS[honours][is_spades]
        + LENGTH[length - 1 if length < 5 else 4][is_spades]
        + OUT[(out.bit_count() + 1) // 2][is_spades]
    )
    if not is_spades:
        risk = "trumped" if trumped or not out else "unknown"
        appeal += RISK[risk if spades_out else "no spades out"][is_winner]
    return appeal, highest(mine) if is_winner or honours == "KQ" else lowest(mine)


@functools.lru_cache(maxsize=1 << 10)
def _best_three(live: int) -> tuple[int, int, int]:
    ace = highest(live)
    king = highest(live ^ ace)
    return ace, king, highest(live ^ ace ^ king)
