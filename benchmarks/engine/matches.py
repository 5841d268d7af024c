"""Sets in which a hero takes each seat in turn, on the same deals, against three of one bot."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from callbreak_arena.engine.machine import BINARY, load
from callbreak_arena.engine.questions import rules_numbers
from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.rules import SEATS, Rules

# What matches.c calls them.
FAST_NAMES = {"master": "100", "search": "search", "steady": "plain"}


class Result(NamedTuple):
    own: float
    rivals: float
    ms_a_deal: float


def fast_matches(hero: str, rival: str, rules: Rules, seed: int, sets: int) -> list[Result]:
    source = BINARY.with_name("c")
    files = [*source.glob("*.c"), *Path(__file__).parent.glob("*.c")]
    arguments = [FAST_NAMES[hero], FAST_NAMES[rival], seed, sets, rules.rounds]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "matches")
        flags = ["-std=c11", "-O3", "-flto", "-ffp-contract=off"]
        subprocess.run(["gcc", *flags, "-I", source, *files, "-lm", "-o", program], check=True)
        printed = subprocess.check_output([program, *map(str, arguments + rules_numbers(rules))])
    return [Result(*map(float, line.split())) for line in printed.splitlines()]


def real_matches(hero: str, rival: str, rules: Rules, seed: int, sets: int) -> list[Result]:
    load()
    games = ((Game(rules, seed + number), seat) for number in range(sets) for seat in SEATS)
    return [_played(game, seat, hero, rival) for game, seat in games]


def _played(game: Game, seat: int, hero: str, rival: str) -> Result:
    seconds = 0.0
    while not game.over:
        began, is_hero = time.process_time(), game.turn == seat
        game.step(game.ask(HOUSE_BOTS[hero if is_hero else rival]))
        seconds += is_hero * (time.process_time() - began)
    own = game.totals[seat]
    return Result(own, (sum(game.totals) - own) / 3, 1000 * seconds / game.rules.rounds)
