"""Live matches for tests, in memory and behind a server."""

import itertools
import threading
from contextlib import closing, contextmanager

from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.play import HouseOpponent
from callbreak_arena.rules import Rules
from callbreak_arena.table.local.match import LocalTable
from callbreak_arena.table.local.server import TableServer
from callbreak_arena.table.steps import house_step, take

SEED = "3"
HOUSE = [HouseOpponent(f"house:{name}") for name in ("steady", "greedy", "simple")]


def steps_of(game, choose=lambda game: house_step(game, "steady")):
    """Plays the game, and gives each step before it is taken."""
    while not game.over:
        step = choose(game)
        yield step
        take(game, step)


def game_after(turns, rounds=1):
    game = Game(Rules(rounds=rounds), SEED)
    for _ in itertools.takewhile(lambda _: len(game.moves) < turns, steps_of(game)):
        pass
    return game


def first_legal(table):
    state = table.state()
    move = state["view"]["legal"][0]
    return {"turn": state["turn"], **({"card": move} if isinstance(move, str) else {"call": 3})}


def play_on(table, moves):
    for _ in range(moves):
        table.move(**{"call": None, "card": None, **first_legal(table)})


@contextmanager
def serving(opponents=HOUSE, rounds=1):
    seeds = map(str, itertools.count(int(SEED)))
    table = LocalTable(opponents, Rules(rounds=rounds), Limits(), seeds)
    with closing(table), TableServer(table) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
