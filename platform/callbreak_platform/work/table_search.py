"""Runs `house:search` in a process of its own, so that it holds up no other table's thread.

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


def search_step(game: Game, payer: Payer) -> Step:
    with SEARCHES.take(payer):
        try:
            return _ask(game)
        except (EOFError, OSError):
            _searcher.cache_clear()  # It was killed.
            return _ask(game)


def _ask(game: Game) -> Step:
    pipe = _searcher()
    pipe.send(game)
    return pipe.recv()


@cache
def _searcher() -> "Connection[Game, Step]":
    ours, theirs = multiprocessing.Pipe()
    with theirs:
        multiprocessing.get_context("spawn").Process(
            target=_answer, args=[theirs], daemon=True
        ).start()
    return ours


def _answer(pipe: "Connection[Step, Game]") -> None:
    """Until the other end is closed, as it is when its process ends."""
    with suppress(EOFError, OSError):
        while True:
            pipe.send(house_step(pipe.recv(), "search"))
