"""How `callbreak match` grows with games and jobs: python -m benchmarks.match_scaling"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.match_bots import confined_to, match_command, seconds_to_run, write_bot


def peak_mib(command: list[str]) -> float:
    """The largest resident set among the command and all that it started."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit("The command failed.")
    return usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bot = write_bot(Path(scratch), "bot.py")

        # On one core, the wall time is at least the processor time.
        bare_start = [sys.executable, "-m", "callbreak_cli", "match", "--help"]
        with confined_to(1):
            start = min(seconds_to_run(bare_start) for _ in range(5))
            one = min(seconds_to_run(match_command(bot, 1, 1)) for _ in range(5))
        print(f"One match on one core: {one - start:.2f} s beyond the command's {start:.2f} s")

        seconds: dict[int, list[float]] = {1: [], 2: []}
        for jobs in [1, 2] * options.runs:
            with confined_to(jobs):
                seconds[jobs].append(seconds_to_run(match_command(bot, options.games, jobs)))
        alone, together = (options.games / min(seconds[jobs]) for jobs in (1, 2))
        print(f"One job on one core: {alone:.1f} matches a second")
        print(f"Two jobs on two cores: {together:.1f}, which is {together / alone:.2f} times that")

        quick = write_bot(Path(scratch), "bot.c")
        for games in (100, 1000):
            command = [*match_command(quick, games, 1), "--out", f"{scratch}/replays"]
            print(f"Peak memory at {games} games: {peak_mib(command):.1f} MiB")


if __name__ == "__main__":
    main()
