"""Whether a review finds planted flaws, and its time: python -m benchmarks.review_flaws

Each flaw is `house:steady` with one change, against three of itself. Its true cost comes from
paired play. The review sees a few of those matches, with and without the flaw.
"""

import argparse
import math
import statistics
import time
from collections.abc import Sequence

from callbreak_arena.game import Game
from callbreak_arena.house import random_play, steady
from callbreak_arena.house.strategy import Message, Strategy
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.decisions import decisions
from callbreak_arena.review.judging import judge, review_seat
from callbreak_arena.review.report import report
from callbreak_arena.review.verdicts import Verdict
from callbreak_arena.rules import PRESETS, Rules

STEADY = Strategy(steady.call, steady.play)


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


def play(strategy: Strategy, seed: str, rules: Rules = PRESETS["standard"]) -> Replay:
    """The strategy sits in seat 0."""
    game = Game(rules, seed)
    while not game.over:
        player = STEADY if game.turn else strategy
        game.step((player.call if game.deal.calling else player.play)(game.request(), rules))
    return game.record()


def mistakes_that_stay(replay: Replay, verdicts: Sequence[Verdict]) -> list[bool]:
    """For each mistake, whether it is one still with ten times the work, on new guesses."""
    own = [each for each in decisions(replay) if each.seat == 0 and len(each.request["legal"]) > 1]
    pairs = zip(own, verdicts, strict=True)
    return [judge(decision, replay, work=10).mistake for decision, each in pairs if each.mistake]


def in_mistakes(reviews: Sequence[Sequence[Verdict]], part: str) -> float:
    """The points a match that the marked mistakes of one part lose."""
    marked = [each for verdicts in reviews for each in verdicts if each.mistake]
    return sum(each.loss for each in marked if bool(each.trick) == (part == "play")) / len(reviews)


def _flaws(seeds: list[str], rules: Rules, reviewed: int, rechecked: int) -> None:
    sound = [play(STEADY, seed, rules) for seed in seeds]
    sound_reviews = [review_seat(replay, 0) for replay in sound[:reviewed]]
    base = report(enumerate(sound_reviews)).loss
    print(f"house:steady loses {base['call']} by calls and {base['play']} by cards")
    for name, (strategy, part) in FLAWS.items():
        flawed = [play(strategy, seed, rules) for seed in seeds]
        costs = [a.totals[0] - b.totals[0] for a, b in zip(sound, flawed, strict=True)]
        cost, error = statistics.mean(costs), statistics.stdev(costs) / math.sqrt(len(costs))
        reviews = [review_seat(replay, 0) for replay in flawed[:reviewed]]
        loss = report(enumerate(reviews)).loss
        covered = in_mistakes(reviews, part) - in_mistakes(sound_reviews, part)
        stay = [s for n in range(rechecked) for s in mistakes_that_stay(flawed[n], reviews[n])]
        print(
            f"{name}: costs {cost:.1f} ± {error:.1f}; the review adds "
            f"{loss['call'] - base['call']:.1f} by calls and {loss['play'] - base['play']:.1f} "
            f"by cards; added mistakes cover {covered:.1f}; {sum(stay)} of {len(stay)} stay",
            flush=True,
        )


def _times(seeds: list[str]) -> None:
    loosest = Rules(must_beat="never", when_void="free", max_call=13, max_extra_tricks=1)
    for name, rules in (PRESETS | {"loosest": loosest}).items():
        seconds = []
        for seed in seeds:
            replay = play(STEADY, seed, rules)
            start = time.process_time()
            review_seat(replay, 0)
            seconds.append(time.process_time() - start)
        print(f"{name}: {statistics.mean(seconds):.2f} s a seat, at most {max(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="review")
    parser.add_argument("--rules", choices=PRESETS, default="standard")
    parser.add_argument("--paired", type=int, default=1000, help="matches for the true costs")
    parser.add_argument("--reviewed", type=int, default=20, help="of those, how many to review")
    parser.add_argument(
        "--rechecked", type=int, default=6, help="of those, with ten times the work"
    )
    parser.add_argument("--timed", type=int, default=3, help="matches to time under each preset")
    options = parser.parse_args()
    seeds = [f"{options.seed} {number}" for number in range(options.paired)]
    if options.timed:
        _times(seeds[: options.timed])
    if options.reviewed:
        _flaws(seeds, PRESETS[options.rules], options.reviewed, options.rechecked)


if __name__ == "__main__":
    main()
