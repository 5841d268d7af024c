"""Many hands at once. Each is a 64-bit number, with the bits of `house.search.bits`."""

import numpy as np
from numpy.typing import NDArray

from callbreak_arena.house.search.bits import SPADES
from callbreak_arena.house.search.clues import WORTH
from callbreak_arena.rules import Rules

Cards = NDArray[np.int64]
Numbers = NDArray[np.int64]
Floats = NDArray[np.float64]

ONE_SUIT = 0x1FFF
_SHIFTS = (0, 13, 26, 39)
_EACH_SIDE_SUIT = 1 | 1 << 13 | 1 << 26
_EXPONENT = 0x7FF << 52
# By the suit, and then by the cards held in it.
_WORTH = (
    (np.arange(ONE_SUIT + 1)[:, None] >> np.arange(13) & 1) * np.reshape(WORTH[1:], (4, 1, 13))
).sum(2)


def lowest(cards: Cards) -> Cards:
    return cards & -cards


def highest(cards: Cards) -> Cards:
    """A float holds 52 bits exactly, and its exponent alone is the top one."""
    exponents = cards.astype(np.float64).view(np.int64) & _EXPONENT
    return exponents.view(np.float64).astype(np.int64)


def either(cards: Cards, otherwise: Cards) -> Cards:
    """`cards or otherwise`, for each hand."""
    found: Cards = cards | otherwise * (cards == 0)
    return found


def count(cards: Cards) -> Numbers:
    return np.bitwise_count(cards).astype(np.int64)


def suit_of(card: Cards) -> Cards:
    """All thirteen cards of the card's suit."""
    return ONE_SUIT << count(card - 1) // 13 * 13


def _side_ranks(cards: Cards) -> Cards:
    return (cards | cards >> 13 | cards >> 26) & ONE_SUIT


def cheapest(cards: Cards) -> Cards:
    """The card of lowest rank, and a spade only if there is nothing else."""
    return highest(either(cards & lowest(_side_ranks(cards)) * _EACH_SIDE_SUIT, lowest(cards)))


def dearest(cards: Cards) -> Cards:
    """The highest spade, or else the card of highest rank."""
    return highest(cards & (SPADES | highest(_side_ranks(cards)) * _EACH_SIDE_SUIT))


def worth(cards: Cards) -> Floats:
    """Roughly what these cards add to a call."""
    found: Floats = np.sum(
        [_WORTH[n].take(cards >> shift & ONE_SUIT) for n, shift in enumerate(_SHIFTS)], axis=0
    )
    return found


def likely_calls(hands: Cards, rules: Rules) -> Numbers:
    return np.rint(worth(hands)).astype(np.int64).clip(rules.min_call, rules.max_call)
