"""Runs the house bots that search in a process of their own, to hold up no other table's thread.

That process imports this module, which must therefore not need Django. It is reached by a bare
pipe, because a pool's named semaphores would outlive a worker that is killed.
"""

import multiprocessing
from contextlib import suppress
from functools import cache
from multiprocessing.connection import Connection

from callbreak_arena.game import Game
from callbreak_arena.table.steps import Step, house_step
from callbreak_platform.turns import Payer, Turns

SEARCHES = Turns()


def search_step(game: Game, name: str, payer: Payer) -> Step:
    with SEARCHES.take(payer):
        try:
            return _ask(game, name)
        except (EOFError, OSError):
            _searcher.cache_clear()  # It was killed.
            return _ask(game, name)


def _ask(game: Game, name: str) -> Step:
    pipe = _searcher()
    pipe.send((game, name))
    return pipe.recv()


@cache
def _searcher() -> "Connection[tuple[Game, str], Step]":
    ours, theirs = multiprocessing.Pipe()
    with theirs:
        multiprocessing.get_context("spawn").Process(
            target=_answer, args=[theirs], daemon=True
        ).start()
    return ours


def _answer(pipe: "Connection[Step, tuple[Game, str]]") -> None:
    """Until the other end is closed, as it is when its process ends."""
    with suppress(EOFError, OSError):
        while True:
            pipe.send(house_step(*pipe.recv()))
