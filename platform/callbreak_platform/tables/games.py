"""Rebuilds a table's match, going on from where this process last had it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import cast

import msgspec

from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.rules import FaultRule, Rules
from callbreak_arena.table.steps import Step, take
from callbreak_platform.tables.models import Table

GAMES_KEPT = 300


@dataclass
class _Kept:
    # Threads share it, so the pair is replaced whole, and never changed.
    latest: tuple[list[Step], Game]


@lru_cache(GAMES_KEPT)
def _kept(_table_id: int, rules: Rules, seed: str, limits: Limits, rule: FaultRule) -> _Kept:
    return _Kept(([], Game(rules, seed, limits=limits, fault_rule=rule)))


def rebuilt(table: Table) -> tuple[list[Step], Game]:
    """Both are the caller's own. A kept game is used only if the stored steps begin with its."""
    rules, limits, rule = table.rules, table.limits, cast(FaultRule, table.fault_rule)
    steps = msgspec.convert(table.steps, list[Step])
    kept = _kept(table.pk, rules, table.seed, limits, rule)
    taken, game = kept.latest
    if steps[: len(taken)] != taken:
        taken, game = [], Game(rules, table.seed, limits=limits, fault_rule=rule)
    game = game.copy()
    for step in steps[len(taken) :]:
        take(game, step)
    kept.latest = steps, game
    return steps.copy(), game.copy()
