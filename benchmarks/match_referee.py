"""The referee's own cost for each decision: python -m benchmarks.match_referee

It is the processor time of the refereeing process over whole sandboxed matches, the starting and
watching of the sandboxes included. Beside it, where `kaggle-environments` is installed, is that
package's cost for each step of an agent that does nothing, in its process and with no sandbox.
"""

import importlib.util
import tempfile
import time
from pathlib import Path

from benchmarks.match_bots import write_bot
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bots import build_bot
from callbreak_arena.referee.play import play_match
from callbreak_arena.rules import TRICKS, Rules

MATCHES = 50


def referee_us() -> float:
    with tempfile.TemporaryDirectory() as scratch:
        bots = [build_bot("bot", write_bot(Path(scratch), "bot.py"), Path(scratch, "built"))] * 4
        play_match(bots, Rules(), Limits(), "warm up")
        began = time.process_time()
        for match in range(MATCHES):
            play_match(bots, Rules(), Limits(), str(match))
        return (time.process_time() - began) * 1e6 / (MATCHES * Rules().rounds * 4 * (TRICKS + 1))


def kaggle_us() -> float:
    make = importlib.import_module("kaggle_environments").make

    def first_free_column(observation: dict[str, list[int]]) -> int:
        return observation["board"].index(0)

    games = [make("connectx") for _ in range(MATCHES)]
    began = time.process_time()
    decisions = sum(len(game.run([first_free_column] * 2)) - 1 for game in games)
    return (time.process_time() - began) * 1e6 / decisions


def main() -> None:
    ours = referee_us()
    print(f"Call Break Arena: {ours:.0f} µs a decision")
    if importlib.util.find_spec("kaggle_environments") is None:
        raise SystemExit("To compare, install kaggle-environments.")
    theirs = kaggle_us()
    print(
        f"kaggle-environments (connectx): {theirs:.0f} µs, which is {theirs / ours:.1f} times that"
    )


if __name__ == "__main__":
    main()
