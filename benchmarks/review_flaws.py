"""Whether a review's totals are true, and its time: python -m benchmarks.review_flaws

Each bot sits against three `house:steady`. It is a house bot, or `house:steady` with one planted
flaw. Its true cost is the margin that it loses beside that bot, on the same cards. The review sees
a few of those matches.
"""

import argparse
import math
import statistics
import time
from collections.abc import Sequence

from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS, random_play, steady
from callbreak_arena.house.strategy import Message, Strategy
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.review.judging import review_seat
from callbreak_arena.review.verdicts import PARTS, SeatReview
from callbreak_arena.rules import PRESETS, Rules
from callbreak_arena.table.hints import hint

STEADY = HOUSE_BOTS["steady"]


def _calling(more: int) -> Strategy:
    def call(request: Message, rules: Rules) -> int:
        return min(max(steady.call(request, rules) + more, rules.min_call), rules.max_call)

    return Strategy(call, steady.play)


# Each with the part that it spoils.
FLAWS = {
    "one more": (_calling(1), "call"),
    "one fewer": (_calling(-1), "call"),
    "random cards": (Strategy(steady.call, random_play.play), "play"),
}
BOTS = HOUSE_BOTS | {name: strategy for name, (strategy, _) in FLAWS.items()}


def play(strategy: Strategy, seed: str, rules: Rules = PRESETS["standard"]) -> Replay:
    """The strategy sits in seat 0."""
    game = Game(rules, seed)
    while not game.over:
        game.step(next_move(game, strategy))
    return game.record()


def next_move(game: Game, strategy: Strategy) -> int | str:
    if game.turn == 0:
        return game.ask(strategy)
    return (steady.call if game.deal.calling else steady.play)(game.request(), game.rules)


def margin(points: Sequence[float]) -> float:
    """Seat 0's."""
    return points[0] - statistics.mean(points[1:])


def lost(review: SeatReview, *parts: str, only_mistakes: bool = False) -> float:
    verdicts = [each for each in review.verdicts if each.part in parts]
    return sum(each.counted_margin_loss for each in verdicts if each.mistake or not only_mistakes)


def with_error(samples: Sequence[float]) -> str:
    error = statistics.stdev(samples) / math.sqrt(len(samples)) if len(samples) > 1 else math.nan
    return f"{statistics.mean(samples or [math.nan]):.2f} ± {error:.2f}"


def _totals(bots: list[str], seeds: list[str], rules: Rules, reviewed: int) -> None:
    sound = [play(STEADY, seed, rules) for seed in seeds]
    base = [review_seat(replay, 0) for replay in sound[:reviewed]]
    calls, cards = (with_error([lost(each, part) for each in base]) for part in PARTS)
    print(f"house:steady loses {calls} by calls and {cards} by cards", flush=True)
    for name in bots:
        replays = [play(BOTS[name], seed, rules) for seed in seeds]
        costs = [margin(a.totals) - margin(b.totals) for a, b in zip(sound, replays, strict=True)]
        pairs = [(review_seat(replays[n], 0), base[n]) for n in range(reviewed)]
        marked = _added(pairs, *([FLAWS[name][1]] if name in FLAWS else PARTS), only_mistakes=True)
        print(
            f"{name}: costs {with_error(costs)}. The review adds {_added(pairs, *PARTS)}: "
            f"{_added(pairs, 'call')} by calls, {_added(pairs, 'play')} by cards, "
            f"and {marked} in mistakes",
            flush=True,
        )


def _added(
    pairs: list[tuple[SeatReview, SeatReview]], *parts: str, only_mistakes: bool = False
) -> str:
    sums = [[lost(each, *parts, only_mistakes=only_mistakes) for each in pair] for pair in pairs]
    return with_error([flawed - sound for flawed, sound in sums])


def _times(seeds: list[str]) -> None:
    loosest = Rules(must_beat="never", when_void="free", max_call=13, max_extra_tricks=1)
    hint(Game())  # Starts the engine.
    for name, rules in (PRESETS | {"loosest": loosest}).items():
        seats, hints = [], []
        for seed in seeds:
            replay = play(STEADY, seed, rules)
            start = time.process_time()
            review_seat(replay, 0)
            seats.append(time.process_time() - start)
            game = Game(rules, seed)
            while not game.played:
                if game.turn == 0:
                    start = time.process_time()
                    hint(game)
                    hints.append(1000 * (time.process_time() - start))
                game.step(game.ask(STEADY))
        print(
            f"{name}: a seat takes {statistics.mean(seats):.2f} s, at most {max(seats):.2f}. "
            f"A hint takes {statistics.mean(hints):.0f} ms, at most {max(hints):.0f}."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=list(FLAWS), help=", ".join(BOTS))
    parser.add_argument("--seed", default="review")
    parser.add_argument("--rules", choices=PRESETS, default="standard")
    parser.add_argument("--paired", type=int, default=600, help="matches for the true costs")
    parser.add_argument("--reviewed", type=int, default=20, help="of those, how many to review")
    parser.add_argument("--timed", type=int, default=0, help="matches to time under each preset")
    options = parser.parse_args()
    seeds = [f"{options.seed} {number}" for number in range(options.paired)]
    if options.timed:
        _times(seeds[: options.timed])
    if options.reviewed:
        _totals(options.bots, seeds, PRESETS[options.rules], options.reviewed)


if __name__ == "__main__":
    main()
