"""A decent club player: counts sure tricks, remembers what has gone, and wins cheaply."""

from collections.abc import Sequence

from callbreak_arena.house.memory import Memory
from callbreak_arena.house.strategy import Message, nearest_call
from callbreak_arena.rules import SPADES, SUITS, Card, Rules, beats, best_card, rank, suit

# How often a side suit's honour wins a trick, by the suit's length from none to six or more.
# A short suit leaves it unguarded, and a long one gets it trumped.
SIDE_HONOURS = {
    "A": (0, 1.0, 1.0, 1.0, 0.9, 0.8, 0.6),
    "K": (0, 0.1, 0.7, 0.7, 0.6, 0.4, 0.2),
    "Q": (0, 0.0, 0.1, 0.3, 0.2, 0.1, 0.0),
}
# What a spade honour is worth, and how many spades it takes to guard it.
SPADE_HONOURS = {"A": (1.0, 1), "K": (0.9, 2), "Q": (0.7, 3), "J": (0.5, 4)}
# The tricks to be had by trumping a side suit of no, one or two cards.
TRUMPING = (1.5, 0.9, 0.35)


def call(request: Message, rules: Rules) -> int:
    # Where a spare trick can break a call, the likeliest count is safer than a low one.
    lean = 0.2 if rules.max_extra_tricks is None else 0.0
    return nearest_call(count_tricks(request["hand"]) + lean, rules)


def count_tricks(hand: Sequence[Card]) -> float:
    """The tricks that this hand should take."""
    ranks = {each: [card[0] for card in hand if suit(card) == each] for each in SUITS}
    spades = ranks.pop(SPADES)
    honours = [
        worth
        for honour, (worth, guards) in SPADE_HONOURS.items()
        if honour in spades and len(spades) >= guards
    ]
    small = len(spades) - len(honours)
    long_spades = min(max(len(spades) - 3.5, 0), small)
    chances = sum(TRUMPING[len(side)] for side in ranks.values() if len(side) < len(TRUMPING))
    side_tricks = sum(
        SIDE_HONOURS[honour][min(len(side), 6)]
        for side in ranks.values()
        for honour in side
        if honour in SIDE_HONOURS
    )
    return sum(honours) + long_spades + 0.8 * min(chances, small - long_spades) + side_tricks


def play(request: Message, rules: Rules) -> Card:
    legal: list[Card] = request["legal"]
    if len(legal) == 1:
        return legal[0]
    seat = request["seat"]
    if rules.max_extra_tricks is not None and request["won"][seat] >= request["calls"][seat]:
        return _duck(legal, request["trick"])
    memory = Memory(request, rules)
    if request["trick"]:
        return _follow(request, memory)
    return _lead(request, memory)


def _cost(card: Card) -> tuple[bool, int]:
    return suit(card) == SPADES, rank(card)


def _duck(legal: list[Card], trick: list[Card]) -> Card:
    """With the call made and spare tricks a danger, sheds the highest card that loses."""
    losers = [card for card in legal if trick and not beats(card, best_card(trick))]
    return max(losers, key=_cost) if losers else min(legal, key=_cost)


def _holds_up(card: Card, request: Message, memory: Memory) -> bool:
    """Whether a card that heads the trick should still do so after the seats behind have played."""
    trick = request["trick"]
    led = suit(trick[0] if trick else card)
    behind = [(request["seat"] + step) % 4 for step in range(1, 4 - len(trick))]
    trumped = any(memory.may_trump(seat, led) for seat in behind)
    if suit(card) != led:
        return memory.is_master(card) or not trumped
    unopposed = all(memory.lacks(seat, led) for seat in behind)
    return not trumped and (unopposed or memory.is_master(card))


def _follow(request: Message, memory: Memory) -> Card:
    legal: list[Card] = request["legal"]
    best = best_card(request["trick"])
    heading = [card for card in legal if beats(card, best)]
    winners = [card for card in heading if _holds_up(card, request, memory)]
    return min(winners or heading or legal, key=_cost)


def _lead(request: Message, memory: Memory) -> Card:
    hand: list[Card] = request["hand"]
    spades = [card for card in hand if suit(card) == SPADES]
    side = [card for card in hand if suit(card) != SPADES]
    winners = [card for card in side if _holds_up(card, request, memory)]
    if winners:
        # The suit with the most cards still out is the least likely to be trumped.
        return max(winners, key=lambda card: len(memory.unseen[suit(card)]))
    if not side:
        return spades[0] if memory.is_master(spades[0]) else spades[-1]

    def reluctance(card: Card) -> tuple[bool, int, int]:
        held = [other for other in side if suit(other) == suit(card)]
        # Leading away from a guarded king gives it up; emptying a short suit sets up a trump.
        guards_king = len(held) == 2 and held[0][0] == "K"
        return guards_king, len(held), rank(card)

    return min(side, key=reluctance)
