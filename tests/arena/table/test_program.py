"""A real program in a real sandbox, at a table where it has to wait."""

import dataclasses
import itertools
import os
import signal
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bots import build_bot
from callbreak_arena.referee.play import HouseOpponent, play_match
from callbreak_arena.replays.verify import verify
from callbreak_arena.rules import Rules
from callbreak_arena.table.local.match import LocalTable
from callbreak_arena.table.program import TableBot
from callbreak_arena.table.steps import house_step, take
from callbreak_sandbox.errors import SandboxError
from tests.arena.table.tables import HOUSE, play_on
from tests.live_site import wait_for
from tests.processes import command_of, descendants

RULES, SEAT, SEED = Rules(rounds=2), 1, "waiting"
PROGRAM = """
import json, os, random, sys, threading, time
{start}
for line in sys.stdin:
    request = json.loads(line)
    request.pop("time_left_ms", None)
    print(request, file=sys.stderr, flush=True)
    move = request.get("legal", [0])[0]
    {each}
    answer = {{"start": {{"ready": True}}, "call": {{"call": 3}}, "play": {{"card": move}}}}
    if request["type"] in answer:
        print(json.dumps(answer[request["type"]]), flush=True)
"""


@pytest.fixture
def build(tmp_path):
    numbers = itertools.count()

    def build(start="", each="", sandboxed=True):
        (tmp_path / "bot.py").write_text(PROGRAM.format(start=start, each=each))
        into = tmp_path / f"built-{next(numbers)}"
        return build_bot("bot", tmp_path / "bot.py", into, sandboxed=sandboxed)

    return build


class Table:
    def __init__(self, **limits):
        self.game, self.steps = Game(RULES, SEED, limits=Limits(**limits)), []

    def seat(self, bot):
        return closing(TableBot(bot, SEAT, RULES, self.game.limits, SEED))

    def play(self, program, until=None):
        game = self.game
        while not game.over and len(self.steps) != until:
            step = program.move(self.steps) if game.turn == SEAT else house_step(game, "steady")
            take(game, step)
            self.steps.append(step)

    def stand_in_steps(self):
        return sum(step.stand_in for step in self.steps)


def heard(log):
    return [line for line in log.splitlines() if line.startswith("{")]


@pytest.mark.parametrize("sandboxed", [True, False])
def test_it_hears_what_it_would_in_any_match_even_when_it_picks_one_up(build, sandboxed):
    bot, table = build(sandboxed=sandboxed), Table()
    with table.seat(bot) as first:
        table.play(first, until=70)
    with table.seat(bot) as second:
        table.play(second)
        log = second.finish(table.steps)
    steady = HouseOpponent("house:steady")
    ordinary = play_match([steady, bot, steady, steady], RULES, Limits(), SEED)
    assert heard(log) == heard(ordinary.logs[SEAT])
    assert "'end'" in heard(log)[-1]
    assert table.stand_in_steps() == 0


def test_a_turn_that_is_asked_for_twice_is_sent_once(build):
    table = Table()
    with table.seat(build()) as program:
        while table.game.turn != SEAT:
            table.play(program, until=len(table.steps) + 1)
        assert program.move(table.steps) == program.move(table.steps)
        assert len(heard(program.log())) == 2


def bot_processes():
    return [pid for pid in descendants(os.getpid()) if command_of(pid).endswith("bot.py ")]


def test_it_is_paused_while_a_person_thinks(build):
    spin = "threading.Thread(target=lambda: all(iter(lambda: 1, 0)), daemon=True).start()"
    table = Table()

    def is_stopped(pid):
        threads = [file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/status")]
        return len(threads) > 1 and all("(stopped)" in each for each in threads)

    with table.seat(build(start=spin)) as program:
        table.play(program, until=4)
        wait_for(lambda: any(map(is_stopped, bot_processes())), seconds=30)
        table.play(program, until=8)
    assert table.stand_in_steps() == 0


WORKS_OUT_OF_TURN = """
import signal
def work(*_):
    while True: pass
signal.signal(signal.SIGWINCH, work)
"""


def test_one_that_is_somehow_woken_to_work_is_stopped_while_a_person_thinks(build):
    table, give_up = Table(round_ms=100), time.monotonic() + 60
    with table.seat(build(start=WORKS_OUT_OF_TURN)) as program:
        table.play(program, until=4)
        assert table.stand_in_steps() == 0
        while "=== fault ===" not in program.log():
            assert time.monotonic() < give_up
            for pid in bot_processes():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGWINCH)
                    os.kill(pid, signal.SIGCONT)  # No bot can do this for itself.
            time.sleep(0.05)
        table.play(program, until=8)
    assert [fault.kind for fault in table.game.faults] == ["timeout"]


@pytest.mark.parametrize(
    ("code", "kind", "round_number"),
    [
        ({"start": "sys.exit()"}, "crash", None),
        ({"each": "move = 'AS' if request.get('round') == 2 else move"}, "illegal", 2),
        ({"each": "while request['type'] == 'play': pass"}, "timeout", 1),
    ],
)
def test_its_own_fault_is_recorded_once_and_the_stand_in_plays_on(build, code, kind, round_number):
    table = Table(round_ms=200)
    with table.seat(build(**code)) as program:
        table.play(program)
        assert "=== fault ===" in program.finish(table.steps)
    verify(table.game.record())
    assert [(f.seat, f.kind, f.round) for f in table.game.faults] == [(SEAT, kind, round_number)]


@pytest.mark.parametrize(
    "code",
    [
        {"start": "sys.exit()"},
        {"each": "assert request['type'] != 'play'"},
        {"each": "move = request.get('legal', [0])[-1]; assert request.get('round') != 2"},
    ],
)
def test_one_that_cannot_pick_up_its_match_gives_way_with_no_fault(build, code):
    table = Table()
    with table.seat(build()) as first:
        table.play(first, until=30)
    with table.seat(build(**code)) as second:
        table.play(second)
    assert table.stand_in_steps() > 0
    assert table.game.faults == ()


def test_a_closed_one_says_so(build):
    with Table().seat(build()) as program:
        pass
    with pytest.raises(SandboxError, match="not running"):
        program.move([])


def test_the_replay_of_a_table_with_no_site_records_a_bots_parameters(build):
    bot = build()
    tuned = dataclasses.replace(bot, program=dataclasses.replace(bot.program, parameters={"a": 2}))
    with closing(LocalTable([tuned, *HOUSE[1:]], Rules(rounds=1), Limits(), iter(["3"]))) as table:
        while table.replay() is None:
            play_on(table, 1)
        assert [seat.parameters for seat in table.replay().seats] == [None, {"a": 2}, None, None]
