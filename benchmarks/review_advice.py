"""Whether the mistakes that a review names are real: python -m benchmarks.review_advice

For each mistake the hidden cards are dealt again, many times. The reviewed bot plays the round on
after its own move and after the better one, against three `house:steady`. The mistake holds if the
better move gains on average. The deals are the engine's guesses, so the gain is also measured on
the real hidden cards, which owe it nothing.
"""

import argparse
import math
import statistics
import time
from collections.abc import Iterator

from benchmarks.review_flaws import BOTS, margin, next_move, play, with_error
from callbreak_arena.engine import Style
from callbreak_arena.engine.guessing import guess_hands
from callbreak_arena.game import Game, Move
from callbreak_arena.house.imagining import imagine
from callbreak_arena.house.strategy import Strategy
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.decisions import walk
from callbreak_arena.replays.recorded import game_of
from callbreak_arena.review.judging import review_seat
from callbreak_arena.review.verdicts import PARTS, Verdict
from callbreak_arena.rules import PRESETS, Rules

# Guesses that are this far apart are not alike.
APART = 16
# A check looks after each batch of deals, and stops once its answer is this many errors from 0.
BATCH = 16
CLEAR_ERRORS = 2


def mistakes(replay: Replay) -> Iterator[tuple[Game, Verdict]]:
    """Seat 0's, each with the game just before it."""
    game, verdicts = game_of(replay), iter(review_seat(replay, 0).verdicts)
    for decision in walk(game, replay):
        is_judged = decision.seat == 0 and len(decision.request["legal"]) > 1
        if is_judged and (verdict := next(verdicts)).mistake:
            yield game.copy(), verdict


def gains(game: Game, verdict: Verdict, bot: Strategy, most: int) -> list[float]:
    """What the better move gains in each new deal of the hidden cards."""
    request, found = game.view(), []
    guessed = guess_hands(request, game.rules, most * APART, seed=99, styles=[Style.PLAIN] * 4)
    for hands in guessed[::APART]:
        dealt = game.copy()
        dealt.deal = imagine(request, hands, game.rules)
        found.append(_gain(dealt, verdict, bot))
        if len(found) % BATCH == 0 and _is_clear(found):
            break
    return found


def _gain(game: Game, verdict: Verdict, bot: Strategy) -> float:
    return _margin_after(game, verdict.best, bot) - _margin_after(game, verdict.chose, bot)


def _margin_after(before: Game, move: Move, bot: Strategy) -> float:
    """A deal that is thrown in favours nobody."""
    game = before.copy()
    deal = game.deal
    game.step(move)
    while game.deal is deal and not deal.over:
        game.step(next_move(game, bot))
    return margin(game.scores[-1]) if deal.over else 0.0


def _is_clear(found: list[float]) -> bool:
    error = statistics.stdev(found) / math.sqrt(len(found))
    return abs(statistics.mean(found)) > CLEAR_ERRORS * error


def _check(named: list[tuple[Game, Verdict]], bot: Strategy, most: int, seconds: float) -> str:
    """In the order of play, until the time is up."""
    end, checked = time.process_time() + seconds, []
    real = [_gain(game, verdict, bot) for game, verdict in named]
    for game, verdict in named:
        if time.process_time() < end:
            checked.append(gains(game, verdict, bot, most))
    held = [each for each in checked if statistics.mean(each) > 0]
    wrong = [each for each in checked if statistics.mean(each) <= 0]
    return (
        f"{len(named)} named. {len(held)} of {len(checked)} hold ({sum(map(_is_clear, held))} "
        f"clearly), and {sum(map(_is_clear, wrong))} clearly do not. Said to gain "
        f"{with_error([verdict.margin_loss for _, verdict in named])}; gain "
        f"{with_error([statistics.mean(each) for each in checked])} on new deals, "
        f"and {with_error(real)} on the real cards"
    )


def _advice(name: str, rules: Rules, options: argparse.Namespace) -> None:
    replays = (play(BOTS[name], f"{options.seed} {n}", rules) for n in range(options.matches))
    named = [each for replay in replays for each in mistakes(replay)]
    for part in PARTS:
        own = [(game, verdict) for game, verdict in named if verdict.part == part]
        print(f"{name}, {part}: {_check(own, BOTS[name], options.deals, options.seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", nargs="*", default=["simple", "steady", "search", "master"])
    parser.add_argument("--seed", default="advice")
    parser.add_argument("--rules", choices=PRESETS, default="standard")
    parser.add_argument("--matches", type=int, default=20, help="how many of each bot to review")
    parser.add_argument("--deals", type=int, default=256, help="at most, for one mistake")
    parser.add_argument("--seconds", type=float, default=30, help="for a bot's calls, or its cards")
    options = parser.parse_args()
    for name in options.bots:
        _advice(name, PRESETS[options.rules], options)


if __name__ == "__main__":
    main()
