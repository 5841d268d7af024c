"""Plays thousands of deals to their end at once, with `house:steady` in every seat.

Each seat chooses from its own hand and the cards that have gone, as at a real table. A test holds
these playouts to the rule book and to that bot, under every kind of rules.
"""

import numpy as np

from callbreak_arena.house.memory import Memory
from callbreak_arena.house.search.bits import ALL, BIT, SIDE_SUITS, SPADES, SUITS
from callbreak_arena.house.strategy import Message
from callbreak_arena.review.hands import (
    Cards,
    Numbers,
    cheapest,
    count,
    dearest,
    either,
    highest,
    lowest,
    suit_of,
)
from callbreak_arena.rules import SUITS as SUIT_LETTERS
from callbreak_arena.rules import Rules

# More deals than this no longer fit in the processor's cache.
AT_ONCE = 6000
_PLACES = np.arange(4)[:, None]


def tricks_won(
    request: Message, rules: Rules, hands: Cards, calls: Numbers, first: Cards | None = None
) -> Numbers:
    """The tricks that the request's seat ends with in each deal, if it now plays `first`.

    `hands` and `calls` have a row for each seat and a column for each deal.
    """
    parts = [slice(start, start + AT_ONCE) for start in range(0, hands.shape[1], AT_ONCE)]
    return np.concatenate([
        _Deals(request, rules, hands[:, part], calls[:, part]).finish(
            None if first is None else first[part]
        )
        for part in parts
    ])  # fmt: skip


class _Deals:
    """Rows are in the order of play: row 0 is always the seat that leads the trick."""

    def __init__(self, request: Message, rules: Rules, hands: Cards, calls: Numbers) -> None:
        self.rules = rules
        self.size = size = hands.shape[1]
        self.columns = np.arange(size)
        self.trick = [np.full(size, BIT[card]) for card in request.get("trick", ())]
        self.tricks_left = len(request["hand"])
        leader = request.get("leader", (request["dealer"] + 1) % 4)
        order = (leader + np.arange(4)) % 4
        won = np.array(request.get("won", (0, 0, 0, 0)))
        self.hands = hands[order]
        self.live = np.bitwise_or.reduce(hands)
        # The suits that each seat has shown that it lacks.
        self.voids = np.repeat(_voids(request, rules)[order, None], size, axis=1)
        # The tricks that each seat still needs. They matter only where a spare one can do harm.
        self.needs = None if rules.max_extra_tricks is None else (calls - won[:, None])[order]
        self.my_row = np.full(size, (request["seat"] - leader) % 4)
        self.my_tricks = np.full(size, won[request["seat"]])

    def finish(self, first: Cards | None) -> Numbers:
        given = self.trick if first is None else [*self.trick, first]
        for _ in range(self.tricks_left):
            self._gather(self._play_trick(given))
            given = []
        return self.my_tricks

    def _play_trick(self, given: list[Cards]) -> Numbers:
        """The row that wins. `given` are the trick's first cards, where those are settled."""
        card = given[0] if given else self._lead()
        self._remove(0, card)
        led = suit_of(card)
        beating = (led | SPADES) & -(card << 1)
        winner = np.zeros(self.size, np.int64)
        for row in (1, 2, 3):
            card = given[row] if row < len(given) else self._follow(row, led, beating)
            self._remove(row, card)
            self.voids[row] |= led * (card & led == 0)
            if self.rules.when_void == "trump":
                self.voids[row] |= SPADES * (card & (led | SPADES) == 0)
            heads = card & beating != 0
            winner = np.maximum(winner, row * heads)
            # Spades are the highest bits, so what beats a card always lies above it.
            beating &= ~(((card << 1) - 1) * heads)
        return winner

    def _remove(self, row: int, card: Cards) -> None:
        others = ~card
        self.hands[row] &= others
        self.live &= others

    def _gather(self, winner: Numbers) -> None:
        self.my_tricks += winner == self.my_row
        self.my_row = (self.my_row - winner) & 3
        turned = ((_PLACES + winner) & 3) * self.size + self.columns
        self.hands, self.voids = self.hands.take(turned), self.voids.take(turned)
        if self.needs is not None:
            self.needs = self.needs.take(turned)
            self.needs[0] -= 1

    def _legal(self, hand: Cards, led: Cards, beating: Cards) -> Cards:
        rules, following, spades = self.rules, hand & led, hand & SPADES
        if rules.must_beat == "always":
            following = either(following & beating, following)
        if rules.when_void == "free":
            return either(following, hand)
        heading = spades & beating
        if rules.when_void == "trump_if_winning":
            trumps = spades * (heading != 0) if rules.must_beat == "never" else heading
        else:
            trumps = spades if rules.must_beat == "never" else either(heading, spades)
        return either(following, either(trumps, hand))

    def _behind(self, row: int, unseen: Cards) -> tuple[Cards, Cards, Cards]:
        """Of the later seats: the suits that one who may hold a spade lacks, those that all lack,
        and every suit if one may hold a spade."""
        voids = self.voids[row + 1 :]
        armed = ALL * (unseen & SPADES & ~voids != 0)
        any_of = np.bitwise_or.reduce
        return any_of(voids & armed), np.bitwise_and.reduce(voids), any_of(armed)

    def _follow(self, row: int, led: Cards, beating: Cards) -> Cards:
        hand = self.hands[row]
        legal = self._legal(hand, led, beating)
        heading = legal & beating
        if row < 3:
            unseen = self.live ^ hand
            cut, lacked, armed = self._behind(row, unseen)
            gone = unseen & led == 0
            safe = (cut | armed * gone) & led & ~SPADES == 0
            following = hand & led != 0
            rivals = unseen & either(led * following, np.full(1, SPADES))
            masters = heading & -highest(rivals | 1)
            unopposed = lacked & led != 0
            # Rank is worth paying for only where a later seat could beat a lower card, and not it.
            worth_it = following & safe & ~unopposed | ~(following | safe)
            heading = either(masters * worth_it, heading)
        card = cheapest(either(heading, legal))
        if self.needs is None:
            return card
        ducking = either(dearest(legal & ~beating), cheapest(legal))
        return np.where(self.needs[row] > 0, card, ducking)

    def _lead(self) -> Cards:
        hand = self.hands[0]
        unseen = self.live ^ hand
        cut, lacked, armed = self._behind(0, unseen)
        # Each suit offers a card, with its merit in the bits above it. The greatest is played.
        spades = hand & SPADES
        offer = np.where(spades > unseen & SPADES, highest(spades), lowest(spades))
        for suit in SIDE_SUITS:
            held, out = hand & suit, unseen & suit
            top, bottom, length = highest(held), lowest(held), count(held)
            safe = (cut | armed * (out == 0)) & suit == 0
            wins = safe & ((top > out) | (lacked & suit != 0))
            guards_king = (length == 2) & (top == (suit & -suit) << 11)
            merit = 256 * ~guards_king + 16 * (15 - length) + 15 - count((bottom - 1) & suit)
            best = np.maximum(((512 + count(out)) << 52 | top) * wins, merit << 52 | bottom)
            offer = np.maximum(offer, best * (held != 0))
        card = offer & ALL
        return card if self.needs is None else np.where(self.needs[0] > 0, card, cheapest(hand))


def _voids(request: Message, rules: Rules) -> Cards:
    if "trick" not in request:
        return np.zeros(4, np.int64)
    suits = dict(zip(SUIT_LETTERS, SUITS, strict=True))
    return np.array([sum(map(suits.__getitem__, each)) for each in Memory(request, rules).voids])
