"""Random rounds a second through the Python API: python -m benchmarks.playouts

Beside it, where `open_spiel` is installed, is OpenSpiel's `spades`, written in C++ and driven from
Python. A round is a deal, four calls and 52 cards, each chosen by `random.choice`, and the scores.
"""

import importlib.util
import random
import statistics
import time
from collections.abc import Callable

from callbreak_arena.game import Game
from callbreak_arena.rules import DECK, SEATS, TRICKS, Deal, Rules

ROUNDS = 500
REPEATS = 9
# Spades has no redeals, so here there are none either.
RULES = Rules(rounds=1, redeal_no_spade=False, redeal_no_face=False, min_call_total=0)
choice = random.Random(0).choice


def game_round() -> object:
    game = Game(RULES, seed=random.getrandbits(32))
    while not game.over:
        game.step(choice(game.legal()))
    return game.totals


def deal_round() -> object:
    cards = random.sample(DECK, len(DECK))
    deal = Deal([cards[seat::4] for seat in SEATS], 0, RULES)
    for _ in SEATS:
        deal.call(choice(deal.legal_calls()))
    for _ in range(4 * TRICKS):
        deal.play(choice(deal.legal_cards()))
    return deal.scores()


def spades_rounds() -> dict[str, Callable[[], object]]:
    spades = importlib.import_module("pyspiel").load_game("spades")

    def stepped() -> object:
        state = spades.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
        return state.returns()

    def dealt_by_shuffle() -> object:
        state = spades.new_initial_state()
        for card in random.sample(range(52), 52):
            state.apply_action(card)
        for _ in range(4 + 4 * TRICKS):
            state.apply_action(choice(state.legal_actions()))
        return state.returns()

    return {"OpenSpiel, stepped": stepped, "OpenSpiel, dealt by a shuffle": dealt_by_shuffle}


def rate(play_round: Callable[[], object]) -> float:
    began = time.process_time()
    for _ in range(ROUNDS):
        play_round()
    return ROUNDS / (time.process_time() - began)


def main() -> None:
    ways = {"Game": game_round, "Deal": deal_round}
    if importlib.util.find_spec("pyspiel"):
        ways |= spades_rounds()
    # By turns, so that a change in the host's load falls on all alike.
    runs = [[rate(way) for way in ways.values()] for _ in range(REPEATS)]
    rates = dict(zip(ways, map(statistics.median, zip(*runs, strict=True)), strict=True))
    for name, each in rates.items():
        print(f"{name}: {each:,.0f} rounds a second")
    if len(rates) == 2:
        raise SystemExit("To compare, install open_spiel.")
    game, deal, stepped, shuffled = rates.values()
    print(f"Game / stepped: {game / stepped:.2f}. Deal / dealt by a shuffle: {deal / shuffled:.2f}")


if __name__ == "__main__":
    main()
