"""Who wins a trick, and which cards may be played to it."""

from collections.abc import Sequence

from callbreak_arena.rules.cards import SPADES, SUIT_NAMES, Card, rank, suit
from callbreak_arena.rules.variants import Rules


def beats(card: Card, best: Card) -> bool:
    """Whether `card` would take the trick from `best`, the card that heads it."""
    if suit(card) == suit(best):
        return rank(card) > rank(best)
    return suit(card) == SPADES


def best_card(trick: Sequence[Card]) -> Card:
    """The highest spade, or without a spade the highest card of the suit led."""
    best = trick[0]
    for card in trick[1:]:
        if beats(card, best):
            best = card
    return best


def legal_cards(hand: Sequence[Card], trick: Sequence[Card], rules: Rules) -> list[Card]:
    """The cards that may be played to `trick`, in the order of the hand."""
    if not trick:
        return list(hand)
    led, best = suit(trick[0]), best_card(trick)

    following = [card for card in hand if suit(card) == led]
    if following:
        if rules.must_beat == "always":
            return _heading(following, best) or following
        return following

    spades = [card for card in hand if suit(card) == SPADES]
    heading = _heading(spades, best)
    must_trump = {"trump": spades, "trump_if_winning": heading, "free": []}[rules.when_void]
    if not must_trump:
        return list(hand)
    if rules.must_beat == "never":
        return spades
    return heading or spades


def _heading(cards: Sequence[Card], best: Card) -> list[Card]:
    return [card for card in cards if beats(card, best)]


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
