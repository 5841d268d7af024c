import subprocess
import sys

import pytest

from callbreak_arena.engine.playing import master_move
from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bot_library import python_library
from callbreak_arena.referee.bots import house_bot
from callbreak_arena.referee.play import HouseOpponent, play_match
from callbreak_arena.rules import SEATS, Rules


def test_it_is_the_last_house_bot():
    assert list(HOUSE_BOTS)[-2:] == ["search", "master"]


def test_one_seed_gives_one_match_however_short_the_clock():
    others = [HouseOpponent("house:steady")] * 3
    first, second = (
        play_match([house_bot("master"), *others], Rules(rounds=2), limits, "seed").replay
        for limits in (Limits(), Limits(round_ms=1))
    )
    assert (first.faults, first.rounds) == ([], second.rounds)


def test_a_tenth_of_its_work_beats_steady():
    margin = 0
    for number in range(120):
        game, seat = Game(Rules(rounds=1), number // 4), number % 4
        while not game.over:
            if game.turn == seat:
                game.step(master_move(game.request(), game.rules, work=0.1))
            else:
                game.step(game.ask(HOUSE_BOTS["steady"]))
        margin += sum(game.totals[seat] - game.totals[other] for other in SEATS) / 3
    assert margin / 120 > 0.2


@pytest.mark.parametrize("withheld", [False, True])
@pytest.mark.parametrize(
    "program",
    [
        "import callbreak_arena.engine.playing",
        "from callbreak_arena.house import HOUSE_BOTS; HOUSE_BOTS['master'].call({}, None)",
    ],
)
def test_a_bot_cannot_import_it_and_is_told_so(program, withheld, tmp_path):
    for name, content in python_library(withheld).items():
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-S", "-E", "-c", program]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.stderr.splitlines()[-1].startswith(
        ("ImportError: Bots cannot use house:master", "ImportError: This season withholds")
    )
