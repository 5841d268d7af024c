"""Who wins a trick, and which cards may be played to it."""

import functools
from collections.abc import Sequence

from callbreak_arena.rules.cards import DECK, SPADES, SUIT_NAMES, Card, rank, suit
from callbreak_arena.rules.variants import Rules


def beats(card: Card, best: Card) -> bool:
    """Whether `card` would take the trick from `best`, the card that heads it."""
    if suit(card) == suit(best):
        return rank(card) > rank(best)
    return suit(card) == SPADES


@functools.cache
def _beating(best: Card) -> frozenset[Card]:
    return frozenset(card for card in DECK if beats(card, best))


def best_card(trick: Sequence[Card]) -> Card:
    """The highest spade, or without a spade the highest card of the suit led."""
    best = trick[0]
    for card in trick[1:]:
        if card in _beating(best):
            best = card
    return best


def legal_cards(hand: Sequence[Card], trick: Sequence[Card], rules: Rules) -> list[Card]:
    """The cards that may be played to `trick`, in the order of the hand."""
    if not trick:
        return list(hand)
    following = _of_suit(hand, suit(trick[0]))
    if following:
        # A lone card is played whether or not it heads the trick.
        if len(following) > 1 and rules.must_beat == "always":
            return _heading(following, best_card(trick)) or following
        return following

    spades = _of_suit(hand, SPADES)
    if not spades or rules.when_void == "free":
        return list(hand)
    heading = _heading(spades, best_card(trick))
    if not heading and rules.when_void == "trump_if_winning":
        return list(hand)
    if rules.must_beat == "never":
        return spades
    return heading or spades


def _of_suit(cards: Sequence[Card], wanted: str) -> list[Card]:
    return [card for card in cards if card[1] == wanted]


def _heading(cards: Sequence[Card], best: Card) -> list[Card]:
    beating = _beating(best)
    return [card for card in cards if card in beating]


def duty(hand: Sequence[Card], trick: Sequence[Card], rules: Rules) -> str:
    """Why the legal cards are what they are, in words: "no hearts, so must trump"."""
    if not trick:
        return "leads, so may play any card"
    led, best = suit(trick[0]), best_card(trick)
    legal = legal_cards(hand, trick, rules)
    must_beat = rules.must_beat != "never" and legal == _heading(legal, best)
    if suit(legal[0]) == led:
        if must_beat and rules.must_beat == "always":
            return f"must follow {SUIT_NAMES[led]} and beat {best}"
        return f"must follow {SUIT_NAMES[led]}"
    if rules.when_void == "free" or any(suit(card) != SPADES for card in legal):
        return f"no {SUIT_NAMES[led]}, so may play any card"
    if must_beat and suit(best) == SPADES:
        return f"no {SUIT_NAMES[led]}, so must trump higher than {best}"
    return f"no {SUIT_NAMES[led]}, so must trump"
