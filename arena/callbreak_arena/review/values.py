"""How each legal choice turns out in each guess at the hidden hands."""

import functools

import numpy as np

from callbreak_arena.game import Move
from callbreak_arena.house.search.bits import BIT
from callbreak_arena.house.strategy import Message
from callbreak_arena.review.guesses import guess_hands
from callbreak_arena.review.hands import Floats, Numbers, likely_calls
from callbreak_arena.review.playouts import tricks_won
from callbreak_arena.rules import DECK, TRICKS, Card, Rules, points, score, suit

FRESH_DEALS = 4000


def tricks_after_cards(
    request: Message, rules: Rules, size: int, dice: np.random.Generator
) -> dict[Move, Numbers]:
    """The seat's tricks in the round, by card and then by guess. All share the same guesses."""
    equals = equal_cards(request)
    tried = list(dict.fromkeys(equals.values()))
    hands = np.tile(guess_hands(request, rules, size, dice), len(tried))
    calls = np.broadcast_to(np.array(request["calls"])[:, None], hands.shape)
    first = np.repeat([BIT[card] for card in tried], size)
    won = tricks_won(request, rules, hands, calls, first).reshape(-1, size)
    return {card: won[tried.index(equal)] for card, equal in equals.items()}


def equal_cards(request: Message) -> dict[Card, Card]:
    """For each legal card, the highest of its run: cards with no rival between them do the same."""
    gone = {card for trick in request["history"] for card in trick["cards"]}
    equals: dict[Card, Card] = {}
    above = None
    for card in DECK:
        if card in request["legal"]:
            equals[card] = above = above if above and suit(above) == suit(card) else card
        elif card not in gone:
            above = None
    return equals


def points_after_calls(
    request: Message, rules: Rules, size: int, dice: np.random.Generator, may_redeal: bool
) -> dict[Move, Floats]:
    """The seat's points for the round, by call and then by guess."""
    hands = guess_hands(request, rules, size, dice)
    calls = likely_calls(hands, rules)
    for seat, call in enumerate(request["calls"]):
        if call is not None:
            calls[seat] = call
    found: dict[Move, Floats] = {}
    won = None
    for call in request["legal"]:
        calls[request["seat"]] = call
        # A call changes the play only where a spare trick can break it.
        if won is None or rules.max_extra_tricks is not None:
            won = tricks_won(request, rules, hands, calls)
        found[call] = score_table(rules)[call, won]
        if may_redeal and (thrown_in := calls.sum(axis=0) < rules.min_call_total).any():
            found[call][thrown_in] = _fresh_deal(rules)
    return found


@functools.lru_cache(maxsize=16)
def score_table(rules: Rules) -> Floats:
    """By the call, and then by the tricks won."""
    counts = range(TRICKS + 1)
    return np.array([[points(score(call, won, rules)) for won in counts] for call in counts])


@functools.lru_cache(maxsize=16)
def _fresh_deal(rules: Rules) -> float:
    """What a seat can expect from new cards."""
    decks = np.tile(1 << np.arange(52), (FRESH_DEALS, 1))
    hands = np.random.default_rng(0).permuted(decks, axis=1).reshape(-1, 4, TRICKS).sum(axis=2).T
    calls = likely_calls(hands, rules)
    won = tricks_won({"seat": 0, "dealer": 1, "hand": DECK[:TRICKS]}, rules, hands, calls)
    return float(score_table(rules)[calls[0], won].mean())
