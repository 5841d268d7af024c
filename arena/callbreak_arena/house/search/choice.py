"""Chooses a call or a card by what it scores in playouts of many guesses at the hidden hands.

The work is counted in cards played out, not in time, and the dice are seeded by the position, so
one seed always gives one match. The clock is only a brake.
"""

import itertools
import math
import random
import time
from collections.abc import Iterator

from callbreak_arena.house.strategy import Message, nearest_call
from callbreak_arena.rules import SEATS, TRICKS, Card, Rules, points, score

from . import habits
from .bits import NAME, SPADES, SUIT, SUITS, bits, each
from .clues import Clues, worth
from .duties import allowed_from, duties_under
from .guesses import guesses
from .leads import weigh_lead
from .playout import play_out, tricks_wanted
from .table import TableState, played_by, retrace

# The work for a call, and for all of a deal's cards. More is stronger, if the clock allows.
CALL_WORK = 20_000
PLAY_WORK = 96_000
# What a guess costs for each live card, and what starting a playout costs, in cards played out.
GUESS_WORK = 0.7
START_WORK = 4
# No decision takes more than this share of the time that is left.
BRAKE = 0.15

# How often searching wins a trick more than the playouts' rules of thumb do.
OPTIMISM = 0.15
# Points added for each trick, so that the search can tell cards apart when the call is safe.
TRICK_BONUS = 0.3
# How much of each opponent's score counts as a loss.
RIVALRY = 0.1
# How far the rules of thumb for leading count against a few playouts.
LEAD_HINT = 0.1


class Search:
    """One decision: the table, and guesses at what it hides."""

    def __init__(self, request: Message, rules: Rules) -> None:
        self.rules = rules
        self.me: int = request["seat"]
        self.calls: list[int | None] = request["calls"]
        self.hand = bits(request["hand"])
        self.turns, self.table = retrace(request, duties_under(rules))
        self.patience = habits.patience(request, rules)
        self.dice = random.Random(f"{self.hand} {self.table.live} {self.calls}")
        self.deadline = time.thread_time() + BRAKE * request["time_left_ms"] / 1000

    def guesses(self) -> Iterator[tuple[list[int], list[bool]]]:
        """The four hands and which seats play them patiently, for as long as there is time."""
        clues = [
            Clues(seat, call, tricks_wanted(call or 0, self.rules), self.patience[seat], self.turns)
            for seat, call in enumerate(self.calls)
            if seat != self.me
        ]
        for hands in guesses(self.hand, self.table.live ^ self.hand, clues, self.dice):
            yield hands, [self.dice.random() < chance for chance in self.patience]
            if time.thread_time() > self.deadline:
                return

    def affordable(self, work: float, playouts: int) -> int:
        """How many guesses this much work buys, if each is played out so many times."""
        cards = self.table.live.bit_count()
        return math.ceil(work / (GUESS_WORK * cards + playouts * (cards + START_WORK)))


def choose_call(request: Message, rules: Rules) -> int:
    search, calls = Search(request, rules), request["legal"]
    ducks = tricks_wanted(rules.min_call, rules) < TRICKS
    if ducks:
        # The play then depends on the call, so each call needs playouts of its own.
        calls = sorted(calls, key=lambda call: abs(call - worth(search.hand) - 0.7))[:3]
    # By the tricks wanted, how many playouts ended with each number of tricks.
    endings = {tricks_wanted(call, rules): [0] * (TRICKS + 1) for call in calls}
    count = search.affordable(CALL_WORK, len(endings))
    for hands, patient in itertools.islice(search.guesses(), count):
        wanted = [TRICKS] * 4
        if ducks:
            wanted = [
                tricks_wanted(call or nearest_call(worth(hand) + 0.5, rules), rules)
                for call, hand in zip(search.calls, hands, strict=True)
            ]
        for wish, ended in endings.items():
            wanted[search.me] = wish
            ended[play_out(search.table, hands.copy(), patient, wanted)[search.me]] += 1

    def expected(call: int) -> float:
        wish, total = tricks_wanted(call, rules), 0.0
        for won, times in enumerate(endings[wish]):
            total += times * (1 - OPTIMISM) * score(call, won, rules)
            total += times * OPTIMISM * score(call, won + (won < wish), rules)
        return total

    best: int = max(calls, key=expected)
    return best


def choose_card(request: Message, rules: Rules) -> Card:
    legal: list[Card] = request["legal"]
    if len(legal) == 1:
        return legal[0]
    search = Search(request, rules)
    wanted = [tricks_wanted(call, rules) for call in request["calls"]]
    cards = _candidates(search.hand, search.table, wanted[search.me])
    if len(cards) > 1:
        cards = _race(search, cards, wanted, _payoffs(search.me, request["calls"], rules))
    return NAME[cards[0].bit_length()]


def _race(
    search: Search, cards: list[int], wanted: list[int], payoffs: list[list[float]]
) -> list[int]:
    """Plays out every card on the same guesses, drops the worse half, and goes on with the rest."""
    heats = math.ceil(math.log2(len(cards)))
    work = _work_for(search, len(cards), wanted[search.me]) / heats
    tables = {card: search.table.after(card) for card in cards}
    hints = {card: _hint(card, search) for card in cards}
    totals, tried, run = dict.fromkeys(cards, 0.0), 0, search.guesses()
    first, second, third, fourth = payoffs
    for _ in range(heats):
        for hands, patient in itertools.islice(run, search.affordable(work, len(cards))):
            tried += 1
            for card in cards:
                hands[search.me] = search.hand ^ card
                won = play_out(tables[card], hands.copy(), patient, wanted)
                totals[card] += first[won[0]] + second[won[1]] + third[won[2]] + fourth[won[3]]
        # The totals' noise grows with the root of the guesses, so the hints do too.
        standing = {card: totals[card] + hints[card] * math.sqrt(tried) for card in cards}
        cards = sorted(cards, key=standing.__getitem__, reverse=True)[: (len(cards) + 1) // 2]
    return cards


def _candidates(hand: int, table: TableState, wanted: int) -> list[int]:
    """The legal cards that are worth telling apart."""
    legal, dividers, beating = hand, table.live ^ hand, hand
    if table.waiting:
        demands, beating = table.duty
        legal, dividers = allowed_from(hand, demands), dividers | 1 << table.top - 1
    found = []
    for suit in reversed(SUITS):
        # Cards with no other seat's card between them are as good as each other.
        cards: list[int] = []
        for card in each(legal & suit):
            if not cards or dividers & card - cards[-1]:
                cards.append(card)
        if wanted == TRICKS and not legal & suit & beating:
            found += cards[:1]
        else:
            found += cards[:1] + cards[1:][-2:]
    return found


def _payoffs(me: int, calls: list[int], rules: Rules) -> list[list[float]]:
    """What it is worth to the champion that each seat ends with each number of tricks."""
    wanted = tricks_wanted(calls[me], rules)

    def payoff(seat: int, won: int) -> float:
        scored = points(score(calls[seat], won, rules))
        return scored + TRICK_BONUS * min(won, wanted) if seat == me else -RIVALRY * scored

    return [[payoff(seat, won) for won in range(TRICKS + 1)] for seat in SEATS]


def _hint(card: int, search: Search) -> float:
    """What the rules of thumb think of a lead."""
    table, suit = search.table, SUIT[card.bit_length()]
    if table.waiting:
        return 0.0
    others = table.live ^ search.hand
    appeal, usual = weigh_lead(
        search.hand & suit, others & suit, table.trumped & suit, others & SPADES > 0
    )
    return LEAD_HINT * (appeal - 3 if others & abs(usual - card) else appeal)


def _work_for(search: Search, choices: int, wanted: int) -> float:
    """This card's share of the deal's work, after the shares that the earlier cards took."""

    def share(choices: int, hand: int) -> float:
        # Each later card is a real choice about half of the time, and the last is none.
        weight = math.sqrt((choices - 1) / 2)
        return weight / (weight + 0.45 * (hand.bit_count() - 2) + 0.2)

    left, hand = float(PLAY_WORK), search.hand | played_by(search.me, search.turns)
    for table, card in search.turns:
        if table.turn == search.me:
            left *= 1 - share(len(_candidates(hand, table, wanted)), hand)
            hand ^= card
    return left * share(choices, search.hand)
