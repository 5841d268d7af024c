"""Runs `house:search` in a process of its own, so that it holds up no other table's thread.

That process imports this module, which must therefore not need Django.
"""

import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache

from callbreak_arena.game import Game
from callbreak_arena.table.steps import Step, house_step

_starting = threading.Lock()


def search_step(game: Game) -> Step:
    try:
        return _ask(game)
    except BrokenProcessPool:
        _pool.cache_clear()  # It was killed.
        return _ask(game)


def _ask(game: Game) -> Step:
    with _starting:
        pool = _pool()
    return pool.submit(house_step, game, "search").result()


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent)


def _end_with_parent() -> None:
    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
