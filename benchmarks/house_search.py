"""The champion's lead over `house:steady`, and its time: python -m benchmarks.house_search

Each plays the same seat on the same deals against the same three opponents, in this process.
"""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from typing import TypeVar

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS, search
from callbreak_arena.house.strategy import Message, Strategy
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import PRESETS, SEATS, Rules

Move = TypeVar("Move")


def timed(
    choose: Callable[[Message, Rules], Move], deals_ms: list[float]
) -> Callable[[Message, Rules], Move]:
    def choose_timed(request: Message, rules: Rules) -> Move:
        if request["type"] == "call":
            deals_ms.append(0.0)
        began = time.process_time()
        move = choose(request, rules)
        deals_ms[-1] += (time.process_time() - began) * 1000
        return move

    return choose_timed


def totals(bot: Strategy, opponent: Strategy, seat: int, rules: Rules, seed: str) -> list[float]:
    """The bot's total, and the mean of its opponents'."""
    seats = [StrategySeat(bot if each == seat else opponent, rules) for each in SEATS]
    replay = referee_match(seats, ["bot"] * 4, rules, Limits(), SeededDeals(seed))
    if replay.faults:
        raise SystemExit(f"Seed {seed}: {replay.faults[0].message}")
    return [replay.totals[seat], (sum(replay.totals) - replay.totals[seat]) / 3]


def interval(values: list[float]) -> str:
    mean, error = statistics.fmean(values), statistics.stdev(values) / math.sqrt(len(values))
    return f"{mean:+.2f} (95%: {mean - 1.96 * error:+.2f} to {mean + 1.96 * error:+.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--rules", choices=PRESETS, default="standard")
    parser.add_argument("--against", choices=HOUSE_BOTS, default="steady")
    parser.add_argument("--seed", default="benchmark")
    options = parser.parse_args()
    rules, opponent = PRESETS[options.rules], HOUSE_BOTS[options.against]
    deals_ms: list[float] = []
    champion = Strategy(timed(search.call, deals_ms), timed(search.play, deals_ms))
    own, others = [], []
    for game in range(options.games):
        table = (opponent, game % 4, rules, f"{options.seed} {game}")
        new, old = totals(champion, *table), totals(HOUSE_BOTS["steady"], *table)
        own.append(new[0] - old[0])
        others.append(new[1] - old[1])
    print(f"Points a match over house:steady: {interval(own)}")
    print(f"Change in each opponent's points: {interval(others)}")
    median, high = statistics.median(deals_ms), sorted(deals_ms)[len(deals_ms) * 99 // 100]
    print(f"Milliseconds a deal: median {median:.0f}, 99% {high:.0f}, most {max(deals_ms):.0f}")


if __name__ == "__main__":
    main()
