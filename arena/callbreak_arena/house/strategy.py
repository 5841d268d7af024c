"""A strategy is two functions of a request. This module has one speak the protocol."""

import json
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from callbreak_arena.rules import Card, Rules

Message = dict[str, Any]

# A strategy keeps nothing between requests, so that one process can play at many tables. Whoever
# asks it adds this key to the request: the `history` of each finished round, for reading only.
EARLIER_ROUNDS = "earlier_rounds"


class Strategy(NamedTuple):
    call: Callable[[Message, Rules], int]
    play: Callable[[Message, Rules], Card]


def nearest_call(tricks: float, rules: Rules) -> int:
    """The legal call for an estimate, rounded down because a missed call costs so much."""
    return min(max(int(tricks), rules.min_call), rules.max_call)


def answer(strategy: Strategy, request: Message, rules: Rules) -> Message:
    """The answer to a `start`, `call` or `play` request."""
    if request["type"] == "call":
        return {"call": strategy.call(request, rules)}
    if request["type"] == "play":
        return {"card": strategy.play(request, rules)}
    return {"ready": True}


def speak(strategy: Strategy) -> None:
    """Plays one match over standard input and output."""
    rules, rounds = Rules(), []
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "start":
            rules = Rules(**request["rules"])
        if request["type"] == "round_end":
            rounds.append(request["history"])
        if request["type"] in ("start", "call", "play"):
            request[EARLIER_ROUNDS] = rounds
            print(json.dumps(answer(strategy, request, rules)), flush=True)
