"""Calls a trick for each ace, king and queen, and always plays its highest card."""

from callbreak_arena.house.strategy import Message, nearest_call
from callbreak_arena.rules import Card, Rules, rank


def call(request: Message, rules: Rules) -> int:
    return nearest_call(sum(card[0] in "AKQ" for card in request["hand"]), rules)


def play(request: Message, rules: Rules) -> Card:
    legal: list[Card] = request["legal"]
    return max(legal, key=rank)
