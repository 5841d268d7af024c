"""Cards. A card is its rank then its suit, so "TH" is the ten of hearts."""

from collections.abc import Iterable, Sequence

Card = str
Hands = Sequence[Sequence[Card]]

RANKS = "23456789TJQKA"
SUITS = "SHCD"
SPADES = "S"
SUIT_NAMES = {"S": "spades", "H": "hearts", "C": "clubs", "D": "diamonds"}

# In the order that hands are shown: spades, hearts, clubs, diamonds, each from high to low.
DECK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in reversed(RANKS))

_RANK = {card: RANKS.index(card[0]) + 2 for card in DECK}
_RANK_NAMES = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_SUIT_SIGNS = {"S": "♠", "H": "♥", "C": "♣", "D": "♦"}
_PLACE_IN_DECK = {card: place for place, card in enumerate(DECK)}


def rank(card: Card) -> int:
    """2 for a two, up to 14 for an ace."""
    return _RANK[card]


def suit(card: Card) -> str:
    return card[1]


def card_name(card: Card) -> str:
    """Such as "queen of spades"."""
    return f"{_RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES[suit(card)]}"


def card_text(card: Card) -> str:
    """As players write it, such as "10♥"."""
    return card[0].replace("T", "10") + _SUIT_SIGNS[suit(card)]


def sort_hand(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=_PLACE_IN_DECK.__getitem__)


def read_card(text: object) -> Card | None:
    """The card that is plainly meant, as by "qs" or "10H", or None."""
    if not isinstance(text, str) or not text.isascii():
        return None
    card = text.strip().upper().replace("10", "T")
    return card if card in _RANK else None


def deck_problem(hands: Hands) -> str | None:
    """Why these are not four hands of thirteen from one deck, or None if they are."""
    if len(hands) != 4:
        return f"there are {len(hands)} hands, not 4"
    dealt: set[Card] = set()
    for seat, hand in enumerate(hands):
        if len(hand) != 13:
            return f"seat {seat} has {len(hand)} cards, not 13"
        for card in hand:
            if card not in _RANK:
                return f"seat {seat} holds {card[:20]!r}, which is no card"
            if card in dealt:
                return f"{card} is dealt twice"
            dealt.add(card)
    return None
