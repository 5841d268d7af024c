"""Cards as bits, which Python handles many times faster than lists.

A card is one bit and a hand is the sum of its cards. Within a suit the higher card is the higher
bit, so `mine > others` says that the suit's best card is mine. Spades lie above the other suits.
"""

from collections.abc import Iterable

from callbreak_arena.rules import DECK, Card

BIT = {card: 1 << place for place, card in enumerate(reversed(DECK))}
ALL = (1 << 52) - 1
SPADES, HEARTS, CLUBS, DIAMONDS = SUITS = tuple(0x1FFF << shift for shift in (39, 26, 13, 0))
SIDE_SUITS = (HEARTS, CLUBS, DIAMONDS)

# Tables are looked up by a card's `bit_length()`, its number, which runs from 1 to 52.
NAME = ("", *reversed(DECK))
SUIT = (0, *(suit for suit in reversed(SUITS) for _ in range(13)))
RANK = (0, *list(range(2, 15)) * 4)


def bits(cards: Iterable[Card]) -> int:
    return sum(map(BIT.__getitem__, cards))


def lowest(cards: int) -> int:
    return cards & -cards


def highest(cards: int) -> int:
    """The top card, or 0 of no cards."""
    return 1 << cards.bit_length() >> 1


def each(cards: int) -> list[int]:
    """The cards one by one, from low to high."""
    found = []
    while cards:
        found.append(card := cards & -cards)
        cards ^= card
    return found


def cheapest(cards: int) -> int:
    """The card of lowest rank, and a spade only if there is nothing else."""
    found, least = cards & -cards, 15
    for suit in SIDE_SUITS:
        if held := cards & suit:
            card = held & -held
            if (rank := RANK[card.bit_length()]) < least:
                found, least = card, rank
    return found
