"""What a seat may know, as numbers for a trained policy. Every Python bot can import this.

It reads a request and nothing else, so it cannot show more than the protocol does. Trained weights
depend on the layout, so that must stay as it is.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from callbreak_arena.rules import DECK, SEATS, SUITS, Card, Rules, suit, tenths

# What each action means: the 52 cards, then the calls from 1 to 13.
MOVES: tuple[Card | int, ...] = (*DECK, *range(1, 14))
ACTIONS = {move: action for action, move in enumerate(MOVES)}

# Seats are counted from the observer: itself, the next to play, and so on.
PARTS = {
    "hand": slice(0, 52),
    "trick": slice(52, 104),
    "played": slice(104, 312),
    "voids": slice(312, 328),
    "led": slice(328, 332),
    "calls": slice(332, 348, 4),
    "won": slice(333, 348, 4),
    "points": slice(334, 348, 4),
    "tenths": slice(335, 348, 4),
    "calling": slice(348, 349),
    "dealer": slice(349, 350),
    "leader": slice(350, 351),
    "rounds_left": slice(351, 352),
}
SIZE = 352
# A total beyond these, in tenths, shows as the limit, so that its points fit in one byte.
LOWEST_TOTAL, HIGHEST_TOTAL = -1280, 1279


def observe(request: Mapping[str, Any], rules: Rules | Mapping[str, Any]) -> NDArray[np.int8]:
    """The observation for a `call` or `play` request. `rules` may be the `start` request's."""
    _require_decision(request)
    observation = np.zeros(SIZE, np.int8)
    part = {name: observation[where] for name, where in PARTS.items()}
    seat = request["seat"]
    part["hand"][[ACTIONS[card] for card in request["hand"]]] = 1
    for other in SEATS:
        place = (other - seat) % 4
        total = min(max(tenths(request["totals"][other]), LOWEST_TOTAL), HIGHEST_TOTAL)
        part["points"][place], part["tenths"][place] = divmod(total, 10)
        part["calls"][place] = request["calls"][other] or 0
    rounds = rules.rounds if isinstance(rules, Rules) else rules["rounds"]
    part["rounds_left"][0] = rounds - request["round"]
    part["dealer"][0] = (request["dealer"] - seat) % 4
    part["leader"][0] = (request.get("leader", request["dealer"] + 1) - seat) % 4
    if request["type"] == "call":
        part["calling"][0] = 1
    else:
        _add_tricks(part, request)
    return observation


def action_mask(request: Mapping[str, Any]) -> NDArray[np.bool_]:
    """Which of the 65 actions are legal."""
    _require_decision(request)
    mask = np.zeros(len(MOVES), np.bool_)
    mask[[ACTIONS[move] for move in request["legal"]]] = True
    return mask


def _require_decision(request: Mapping[str, Any]) -> None:
    if (kind := request.get("type")) not in ("call", "play"):
        raise ValueError(f"This request's type is {kind!r}, but must be 'call' or 'play'.")


def _add_tricks(part: dict[str, NDArray[np.int8]], request: Mapping[str, Any]) -> None:
    seat, table = request["seat"], request["trick"]
    part["won"][:] = [request["won"][(seat + place) % 4] for place in SEATS]
    if table:
        part["trick"][[ACTIONS[card] for card in table]] = 1
        part["led"][SUITS.index(suit(table[0]))] = 1
    for trick in (*request["history"], {"leader": request["leader"], "cards": table}):
        cards = trick["cards"]
        for order, card in enumerate(cards):
            place = (trick["leader"] + order - seat) % 4
            part["played"][52 * place + ACTIONS[card]] = 1
            if suit(card) != suit(cards[0]):
                part["voids"][4 * place + SUITS.index(suit(cards[0]))] = 1
