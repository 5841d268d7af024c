"""Guesses at the hidden hands: never against the rules, and as often as the clues make likely.

Dealing afresh until the clues fit would take too long. So one deal is changed a swap at a time,
and a swap that fits the clues worse is kept only as often as it deserves (Metropolis's method).
"""

import itertools
import math
import random
from collections.abc import Iterator

from .bits import each
from .clues import WORTH, Clues

# Tries at a swap for each hidden card: before the first guess, and between two guesses.
SETTLING_SWAPS = 4
SWAPS = 0.7


def guesses(hand: int, hidden: int, clues: list[Clues], dice: random.Random) -> Iterator[list[int]]:
    """An endless run of four hands by seat, one of them `hand`."""
    hands = _first_guess(hand, hidden, clues, dice)
    # Each seat has its own places in `cards`, which holds the cards' numbers.
    cards, holders, excess = [], [], [0.0] * 4
    for holder in clues:
        held = [card.bit_length() for card in each(hands[holder.seat])]
        cards += held
        holders += [holder] * len(held)
        excess[holder.seat] = sum(WORTH[number] for number in held) - holder.worth
    places = itertools.combinations(range(len(cards)), 2)
    pairs = [(here, there) for here, there in places if holders[here] is not holders[there]]
    tries = SETTLING_SWAPS * len(cards)
    while True:
        for here, there in dice.choices(pairs, k=tries) if pairs else ():
            one, other, given, taken = holders[here], holders[there], cards[here], cards[there]
            gain = one.fit[taken] - one.fit[given] + other.fit[given] - other.fit[taken]
            if gain < -20:
                continue
            shift = WORTH[taken] - WORTH[given]
            gain -= one.trust * shift * (shift + 2 * excess[one.seat])
            gain -= other.trust * shift * (shift - 2 * excess[other.seat])
            if gain > 0 or dice.random() < math.exp(gain):
                cards[here], cards[there] = taken, given
                both = (1 << given | 1 << taken) >> 1
                hands[one.seat] ^= both
                hands[other.seat] ^= both
                excess[one.seat] += shift
                excess[other.seat] -= shift
        yield hands.copy()
        # Always the same number of swaps could miss half of the ways to place a few cards.
        tries = int(SWAPS * len(cards)) + dice.getrandbits(1)


def _first_guess(hand: int, hidden: int, clues: list[Clues], dice: random.Random) -> list[int]:
    hands = [hand] * 4
    for holder in clues:
        hands[holder.seat] = 0

    def place(card: int, among: list[Clues]) -> bool:
        """Finds the card a hand, if need be by moving another card on to make room."""
        able = [holder for holder in among if not card & holder.ruled_out]
        for holder in able:
            if hands[holder.seat].bit_count() < holder.size:
                hands[holder.seat] |= card
                return True
        for holder in able:
            rest = [other for other in among if other is not holder]
            for moved in each(hands[holder.seat]):
                if place(moved, rest):
                    hands[holder.seat] ^= moved | card
                    return True
        return False

    cards = each(hidden)
    dice.shuffle(cards)
    for card in cards:
        if not place(card, clues):
            raise ValueError("no deal fits this request: its history breaks the rules")
    return hands
