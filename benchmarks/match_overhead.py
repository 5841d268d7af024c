"""What the referee and the sandbox add to a match: python -m benchmarks.match_overhead

The floor is the same four bots, started together with no sandbox and sent the same requests down
bare pipes. It applies no rules and parses nothing. The command's time includes its own start.

Processor time is that of every process, and changes little on a busy machine. To measure the
Landlock sandbox, put `python -m tests.container --` before the command.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from benchmarks.match_bots import confined_to, match_command, seconds_to_run, write_bot
from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import Answer
from callbreak_arena.protocol.replay import Fault
from callbreak_arena.referee.bots import build_bot
from callbreak_arena.referee.match import referee_match
from callbreak_arena.rules import SEATS, Rules
from callbreak_sandbox.host import isolation_in_use

# Each request's seat, its line, and whether it has an answer.
Script = list[tuple[int, bytes, bool]]


class Recorder:
    """Answers as the trivial bots do, and writes down what it is sent."""

    def __init__(self, seat: int, script: Script) -> None:
        self.seat, self.script = seat, script

    def ask(self, request: Message, allowance_ms: float) -> Answer:
        self.script.append((self.seat, msgspec.json.encode(request) + b"\n", True))
        if request["type"] == "play":
            return Answer("card", request["legal"][0], 0)
        return Answer("call", 2, 0) if request["type"] == "call" else Answer("ready", True, 0)

    def tell(self, message: Message) -> None:
        self.script.append((self.seat, msgspec.json.encode(message) + b"\n", False))

    def dismiss(self, fault: Fault) -> None:
        raise AssertionError(fault)


def record_requests() -> Script:
    script: Script = []
    seats = [Recorder(seat, script) for seat in SEATS]
    referee_match(seats, "abcd", Rules(), Limits(), SeededDeals("benchmark"))
    return script


def play_floor(command: list[str], folder: Path, script: Script, games: int) -> None:
    for _ in range(games):
        bots = [
            subprocess.Popen(
                command, cwd=folder, env={}, stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
            for _ in SEATS
        ]
        pipes = [(bot.stdin, bot.stdout) for bot in bots if bot.stdin and bot.stdout]
        for seat, line, answered in script:
            os.write(pipes[seat][0].fileno(), line)
            if answered and not pipes[seat][1].readline():
                raise SystemExit("A bot of the floor has died.")
        for requests, _ in pipes:
            requests.close()
        for bot, (_, answers) in zip(bots, pipes, strict=True):
            bot.wait()
            answers.close()


def seconds_of(work: Callable[[], object]) -> tuple[float, float]:
    """By the wall, and of the processor."""
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    work()
    return time.perf_counter() - wall, sum(os.times()[:4]) - processor


def summary(runs: list[tuple[float, float]], games: int) -> str:
    # Other work on the machine only ever adds time.
    floor, whole = (min(each) * 1000 / games for each in zip(*runs, strict=True))
    each_run = " ".join(f"{command / bare:.2f}" for bare, command in runs)
    return f"{floor:10.1f}{whole:12.1f}{whole / floor:7.2f}  ({each_run})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cores", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--bots", nargs="+", default=["bot.py", "bot.c"])
    options = parser.parse_args()
    script, games = record_requests(), options.games
    print(f"Sandbox: {isolation_in_use()}. The ratio is of the best times, then of each run.")
    print("bot     cores  time       floor ms  command ms  ratio")
    for name in options.bots:
        with tempfile.TemporaryDirectory() as scratch:
            source = write_bot(Path(scratch), name)
            launch = build_bot(name, source, Path(scratch, "built")).launch(Limits())
            assert isinstance(launch.files, Path)
            floor = partial(play_floor, list(launch.command), launch.files, script, games)
            whole = partial(seconds_to_run, match_command(source, games, jobs=1))
            for cores in options.cores:
                with confined_to(cores):
                    runs = [(seconds_of(floor), seconds_of(whole)) for _ in range(options.runs)]
                for place, clock in enumerate(["wall", "processor"]):
                    pairs = [(bare[place], command[place]) for bare, command in runs]
                    print(f"{name:8}{cores:5}  {clock:9}{summary(pairs, games)}")


if __name__ == "__main__":
    main()
