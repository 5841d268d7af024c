"""The champion: guesses the hidden hands many times, and plays each guess out.

Read `choice.py` first. The files import each other relatively, so that a copy of this folder
beside a `bot.py` is a bot of its own.
"""

from callbreak_arena.house import steady
from callbreak_arena.house.strategy import Message
from callbreak_arena.rules import Card, Rules

# With less than this on the clock, even setting up a search is a risk.
LEAST_MS = 25


def call(request: Message, rules: Rules) -> int:
    if request["time_left_ms"] < LEAST_MS:
        return steady.call(request, rules)
    # Imported on first use, so that the other house bots start without it.
    from .choice import choose_call

    return choose_call(request, rules)


def play(request: Message, rules: Rules) -> Card:
    if request["time_left_ms"] < LEAST_MS:
        return steady.play(request, rules)
    from .choice import choose_card

    return choose_card(request, rules)
