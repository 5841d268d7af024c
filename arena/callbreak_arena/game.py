"""The Python API: a match that its caller moves on a step at a time, with no processes."""

import copy
import operator

from callbreak_arena.dealing import SeededDeals, new_seed
from callbreak_arena.house.strategy import Message, Strategy
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import DealClock, turn_request
from callbreak_arena.rules import (
    PRESETS,
    SEATS,
    Card,
    Deal,
    IllegalMoveError,
    Rules,
    places,
    points,
    redeal_reason,
)
from callbreak_arena.rules.deal import redeals_for_low_calls

# A call is a number, and a card is text such as "QS".
Move = int | Card

# Nothing is ever charged to it.
_FULL_CLOCK = DealClock(Limits())


class Game:
    """One match, with the very deals that `callbreak match` gives for these rules and this seed.

    `deal` is the round being played, all four hands included, and after the match its last round.
    """

    def __init__(self, rules: Rules | str = "standard", seed: str | int | None = None) -> None:
        if isinstance(rules, str) and rules not in PRESETS:
            raise ValueError(f"There is no preset {rules!r}. The presets are {', '.join(PRESETS)}.")
        self.rules = PRESETS[rules] if isinstance(rules, str) else rules
        self.seed = new_seed() if seed is None else str(seed)
        self.over = False
        self.round = 0
        self._deals = SeededDeals(self.seed)
        self._scores: list[list[int]] = []
        self._start_round()

    @property
    def turn(self) -> int:
        """The seat that moves next."""
        return self.deal.turn

    @property
    def scores(self) -> list[list[float]]:
        """The points of each finished round, by seat."""
        return [[points(score) for score in scores] for scores in self._scores]

    @property
    def totals(self) -> list[float]:
        return [points(total) for total in self._totals()]

    @property
    def places(self) -> list[int]:
        return places(self._totals())

    def legal(self) -> list[int] | list[Card]:
        """The calls or cards that the seat whose turn it is may choose. Empty at the end."""
        deal = self.deal
        return deal.legal_calls() if deal.calling else deal.legal_cards()

    def view(self) -> Message:
        """All that the seat whose turn it is may know: the request that a bot would be sent."""
        if self.over:
            raise ValueError("The match is over, so no seat has a turn.")
        request = turn_request(self.deal, self.round, self._totals(), _FULL_CLOCK)
        if history := request.get("history"):
            # The caller may change a view, where a bot has only a copy in JSON.
            history[:] = [{**trick, "cards": trick["cards"].copy()} for trick in history]
        return request

    def ask(self, strategy: Strategy) -> Move:
        """The move that a strategy, such as a house bot, would make now."""
        choose = strategy.call if self.deal.calling else strategy.play
        return choose(self.view(), self.rules)

    def step(self, move: Move) -> None:
        """Makes a move, and deals again when that is due. An illegal one changes nothing."""
        deal = self.deal
        if self.over:
            raise IllegalMoveError(f"moved {move!r}, but the match is over")
        if isinstance(move, str):
            deal.play(move)
            if not deal.trick and deal.over:
                self._end_round()
            return
        deal.call(operator.index(move))
        if not deal.calling and redeals_for_low_calls(
            deal.calls_made(), self._low_call_redeals, self.rules
        ):
            self._low_call_redeals += 1
            self._deal()

    def copy(self) -> "Game":
        """A match that goes on from here by itself, with the same deals to come."""
        twin = copy.copy(self)
        twin.deal, twin._scores = self.deal.copy(), self._scores.copy()
        return twin

    def _totals(self) -> list[int]:
        return [sum(scores[seat] for scores in self._scores) for seat in SEATS]

    def _start_round(self) -> None:
        self.round += 1
        self._attempts = self._low_call_redeals = 0
        self._deal()

    def _deal(self) -> None:
        while True:
            hands = self._deals.hands(self.round, self._attempts)
            self._attempts += 1
            if redeal_reason(hands, self.rules) is None:
                break
        self.deal = Deal(hands, (self._deals.first_dealer + self.round - 1) % 4, self.rules)

    def _end_round(self) -> None:
        self._scores.append(self.deal.scores())
        self.over = self.round == self.rules.rounds
        if not self.over:
            self._start_round()
