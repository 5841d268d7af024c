"""The deals and actions of a batch, from which any one match can be rebuilt as a `Game`."""

import numpy as np
from numpy.typing import NDArray

from callbreak_arena.dealing import ListedDeals
from callbreak_arena.game import Game
from callbreak_arena.observation import MOVES
from callbreak_arena.rules import Rules
from callbreak_arena.training.bits import Bits, cards_in


class Records:
    def __init__(self, rules: Rules, first_dealers: NDArray[np.intp]) -> None:
        self._rules = rules
        self._first_dealers = first_dealers.copy()
        self._deals: list[tuple[NDArray[np.intp], Bits]] = []
        self._actions: list[NDArray[np.int8]] = []

    def add_deals(self, matches: NDArray[np.intp], hands: Bits) -> None:
        self._deals.append((matches, hands))

    def add_actions(self, actions: NDArray[np.intp]) -> None:
        self._actions.append(actions.astype(np.int8))

    def game(self, match: int) -> Game:
        deals = [
            [cards_in(hand) for hand in deal]
            for matches, hands in self._deals
            for deal in hands[matches == match].tolist()
        ]
        game = Game(self._rules, deals=ListedDeals(int(self._first_dealers[match]), deals))
        for actions in self._actions:
            if not game.over:
                game.step(MOVES[actions[match]])
        return game
