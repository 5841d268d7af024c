"""Positions to ask the engine about."""

import random

from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS


def after(moves, rules="standard", seed="engine", bot="steady"):
    game = Game(rules, seed)
    for _ in range(moves):
        game.step(game.ask(HOUSE_BOTS[bot]))
    return game


def random_deal(rules, seed):
    """Yields the game before each move of its first round, and of the deals thrown in before it."""
    game, dice = Game(rules, seed), random.Random(seed)
    while not game.played:
        yield game
        game.step(dice.choice(game.legal()))
