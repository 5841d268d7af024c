"""What each decision adds to a report's totals, so that no loss in a deal is counted twice."""

from collections.abc import Callable

from callbreak_arena.game import Move
from callbreak_arena.house import steady
from callbreak_arena.house.strategy import Message
from callbreak_arena.review.weighing import Weighing
from callbreak_arena.rules import Rules


class DealCount:
    """It is given one seat's decisions of one deal, in order."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._better_call: int | None = None
        self._has_counted_a_chance = False

    def call(self, weighing: Weighing, chose: Move) -> float:
        if weighing.is_mistake(chose):
            self._better_call = int(weighing.best)
        return weighing.loss(chose)[0]

    def card(self, request: Message, against: Callable[[int], Weighing], chose: Move) -> float:
        """`against` weighs the cards for any call."""
        own_call = request["calls"][request["seat"]]
        if self._rules.max_extra_tricks is None:
            # A wrong call has been charged already for making the deal harder or easier.
            return against(self._better_call or own_call).loss(chose)[0]
        # Here a spare trick can break a call. The bot that plays the guesses out never sheds one
        # in time, so the same chance to shed it comes back at every turn.
        weighing, usual = against(own_call), steady.play(request, self._rules)
        counted_before = weighing.loss(usual)[0] if self._has_counted_a_chance else 0.0
        self._has_counted_a_chance |= weighing.is_mistake(usual)
        return weighing.loss(chose)[0] - counted_before
