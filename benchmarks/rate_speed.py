"""How `callbreak rate` grows with its file, and how long choosing a table takes.

Run it with `python -m benchmarks.rate_speed`. It writes about 1 GB of temporary files.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.ladder.matchmaking import Contender, choose_table
from callbreak_arena.ladder.ratings import Rating
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay, SeatRecord, encode_replay
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import Rules

MATCHES_PER_BOT = 400


def play_samples() -> list[Replay]:
    seats = [StrategySeat(HOUSE_BOTS["steady"], Rules())] * 4
    return [referee_match(seats, "ABCD", Rules(), Limits(), SeededDeals(str(n))) for n in range(99)]


def write_replays(path: Path, samples: list[Replay], matches: int, per_set: int) -> None:
    """Whole replays of real matches under new names and seeds. The field grows with the file."""
    rng, bots = random.Random(0), range(4 * matches // MATCHES_PER_BOT)
    with path.open("wb") as file:
        for number in range(matches // per_set):
            seats = [SeatRecord(f"bot {bot}") for bot in rng.sample(bots, 4)]
            for _ in range(per_set):
                seats = seats[1:] + seats[:1]
                replay = msgspec.structs.replace(rng.choice(samples), seats=seats, seed=str(number))
                file.write(encode_replay(replay))


def measure_rate(path: Path) -> tuple[float, float]:
    """The command's processor seconds, start-up included, and its peak memory in MiB."""
    command = [sys.executable, "-m", "callbreak_cli", "rate", str(path), "--json"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("callbreak rate failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure_choosing(bots: int) -> float:
    """Processor milliseconds for one table."""
    rng, tables = random.Random(0), 50
    ratings = [Rating(rng.gauss(25, 5), rng.uniform(0.5, 3)) for _ in range(bots)]
    field = [Contender(bot, bot // 2, rating, 100, 0) for bot, rating in enumerate(ratings)]
    start = time.process_time()
    for _ in range(tables):
        choose_table(field, rng)
    return 1000 * (time.process_time() - start) / tables


def main() -> None:
    samples = play_samples()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replays.jsonl")
        for shape, per_set in {"in sets": 4, "single": 1}.items():
            seconds = []
            for matches in (10_000, 100_000):
                write_replays(path, samples, matches, per_set)
                spent, memory = measure_rate(path)
                seconds.append(spent)
                print(f"{matches:,} matches, {shape}: {spent:.1f} s, {memory:.0f} MiB")
            print(f"Ten times the matches cost {seconds[1] / seconds[0]:.1f} times as much")
    for bots in (100, 1000):
        print(f"Choosing a table among {bots:,} bots: {measure_choosing(bots):.1f} ms")


if __name__ == "__main__":
    main()
