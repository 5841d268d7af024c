"""Calls its aces, kings and long spades. Leads high, follows low, and remembers nothing."""

from callbreak_arena.house.strategy import Message, nearest_call
from callbreak_arena.rules import SPADES, Card, Rules, beats, best_card, rank, suit


def call(request: Message, rules: Rules) -> int:
    hand = request["hand"]
    high_cards = sum(card[0] in "AK" for card in hand)
    long_spades = max(sum(suit(card) == SPADES for card in hand) - 3, 0)
    return nearest_call(high_cards + long_spades, rules)


def play(request: Message, rules: Rules) -> Card:
    legal: list[Card] = request["legal"]
    if not request["trick"]:
        return max(legal, key=rank)
    best = best_card(request["trick"])
    return min([card for card in legal if beats(card, best)] or legal, key=rank)
