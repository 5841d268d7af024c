"""One deal, from the first call to the last trick."""

import copy
from collections.abc import Sequence
from typing import Literal, TypedDict

from callbreak_arena.rules.cards import SPADES, Card, Hands, rank, sort_hand, suit
from callbreak_arena.rules.scoring import score
from callbreak_arena.rules.tricks import best_card, duty, legal_cards
from callbreak_arena.rules.variants import Rules

SEATS = range(4)
TRICKS = 13
JACK = 11
# After this many the calls stand, so that four timid players cannot stall a match.
MAX_LOW_CALL_REDEALS = 3

RedealReason = Literal["no_spade", "no_face", "low_calls"]


class Trick(TypedDict):
    """A finished trick. `cards` is in the order played."""

    leader: int
    cards: list[Card]
    winner: int


class IllegalMoveError(ValueError):
    """The message reads on from a player's name: "played 4H, but ..."."""


def redeal_reason(hands: Hands, rules: Rules) -> RedealReason | None:
    """Why these hands are thrown in before anyone calls, or None if they stand."""
    if rules.redeal_no_spade and any(SPADES not in map(suit, hand) for hand in hands):
        return "no_spade"
    if rules.redeal_no_face and any(max(map(rank, hand)) < JACK for hand in hands):
        return "no_face"
    return None


def redeals_for_low_calls(calls: Sequence[int], earlier: int, rules: Rules) -> bool:
    """Whether these calls are thrown in, in a round with `earlier` such redeals already."""
    return sum(calls) < rules.min_call_total and earlier < MAX_LOW_CALL_REDEALS


class Deal:
    """The state of the table. `call` and `play` move it on, for the seat whose `turn` it is."""

    def __init__(self, hands: Hands, dealer: int, rules: Rules) -> None:
        self.rules = rules
        self.dealer = dealer
        self.hands = [sort_hand(hand) for hand in hands]
        self.calls: list[int | None] = [None] * 4
        self.calling = True
        self.won = [0] * 4
        self.leader = self.turn = (dealer + 1) % 4
        self.trick: list[Card] = []
        self.history: list[Trick] = []
        # What `legal_cards` last gave for this turn, which `play` need not work out again.
        self._offered: Sequence[Card] = ()

    @property
    def over(self) -> bool:
        return len(self.history) == TRICKS

    def copy(self) -> "Deal":
        """A deal that goes on from here by itself."""
        twin = copy.copy(self)
        twin.hands = [hand.copy() for hand in self.hands]
        twin.calls, twin.won = self.calls.copy(), self.won.copy()
        twin.trick, twin.history = self.trick.copy(), self.history.copy()
        twin._offered = ()
        return twin

    def calls_made(self) -> list[int]:
        """All four calls by seat, once the calling is over."""
        return [call for call in self.calls if call is not None]

    def legal_calls(self) -> list[int]:
        return list(range(self.rules.min_call, self.rules.max_call + 1))

    def legal_cards(self) -> list[Card]:
        self._offered = legal = legal_cards(self.hands[self.turn], self.trick, self.rules)
        return legal.copy()

    def call(self, tricks: int) -> None:
        low, high = self.rules.min_call, self.rules.max_call
        if not self.calling:
            raise IllegalMoveError(f"called {tricks}, but the calling is over")
        if not low <= tricks <= high:
            raise IllegalMoveError(f"called {tricks}, but must call from {low} to {high}")
        self.calls[self.turn] = tricks
        self.calling = self.turn != self.dealer
        self._offered = ()
        self.turn = (self.turn + 1) % 4

    def play(self, card: Card) -> None:
        if self.calling:
            raise IllegalMoveError(f"played {card}, but the calling is not over")
        if card not in self._offered and card not in self.legal_cards():
            raise IllegalMoveError(self._objection(card))
        self.hands[self.turn].remove(card)
        self.trick.append(card)
        self._offered = ()
        self.turn = (self.turn + 1) % 4
        if len(self.trick) == 4:
            self._gather_trick()

    def scores(self) -> list[int]:
        """Each seat's score for the finished deal, in tenths."""
        results = zip(self.calls_made(), self.won, strict=True)
        return [score(call, won, self.rules) for call, won in results]

    def _gather_trick(self) -> None:
        winner = (self.leader + self.trick.index(best_card(self.trick))) % 4
        self.history.append({"leader": self.leader, "cards": self.trick, "winner": winner})
        self.won[winner] += 1
        self.leader = self.turn = winner
        self.trick = []

    def _objection(self, card: Card) -> str:
        hand = self.hands[self.turn]
        reason = duty(hand, self.trick, self.rules) if card in hand else "does not hold it"
        verb = "has " if reason.startswith("no ") else ""
        return f"played {card}, but {verb}{reason}: legal was {' '.join(self.legal_cards())}"
