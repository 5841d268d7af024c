"""Calls and plays at random."""

import random

from callbreak_arena.house.strategy import Message
from callbreak_arena.rules import Card, Rules


def call(request: Message, rules: Rules) -> int:
    return _dice(request).randint(rules.min_call, rules.max_call)


def play(request: Message, rules: Rules) -> Card:
    legal: list[Card] = request["legal"]
    return _dice(request).choice(legal)


def _dice(request: Message) -> random.Random:
    # Seeded by the position, so that one seed always gives one match.
    return random.Random(str([request["hand"], request["calls"], request.get("trick")]))
