"""Whether the viewer's chances to win come true: python -m benchmarks.win_chances [MATCHES] [SEED]

The viewer's own JavaScript runs under Node.js. Its rival knows only the totals of the finished
rounds, and is fitted to the very matches that it is scored on.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import TRICKS, Rules
from callbreak_arena.viewer import STATIC_FOLDER, story

Floats = NDArray[np.float64]
BOTS = ["greedy", "simple", "steady"]
RULES = Rules()


def told_match(seed: str) -> dict[str, Any]:
    names = random.Random(seed).choices(BOTS, k=4)
    seats = [StrategySeat(HOUSE_BOTS[name], RULES) for name in names]
    return story(referee_match(seats, names, RULES, Limits(), SeededDeals(seed)))


def stated(stories: list[dict[str, Any]], view: int | None) -> Floats:
    """By match, round, trick and seat. The start is left out, and each round's last trick."""
    script, engine = Path(__file__).with_suffix(".mjs"), STATIC_FOLDER / "engine.wasm"
    command = ["node", str(script), str(engine), json.dumps(view)]
    lines = subprocess.check_output(command, input="\n".join(map(json.dumps, stories)), text=True)
    chances = np.array([json.loads(line)[1:] for line in lines.splitlines()])
    return chances.reshape(len(stories), RULES.rounds, TRICKS + 1, 4)[:, :, :-1]


def brier(chances: Floats, wins: Floats) -> float:
    return float(((chances - wins) ** 2).sum(axis=-1).mean())


def brier_of_totals(stories: list[dict[str, Any]], wins: Floats) -> float:
    """A softmax of the totals, with the best scale for each round."""
    scores = [brier(np.full(4, 0.25), wins)]
    for finished in range(RULES.rounds - 1):
        totals = np.array([told["rounds"][finished]["totals"] for told in stories])
        odds = [np.exp(totals * scale) for scale in np.arange(0.02, 1.5, 0.02)]
        scores.append(min(brier(each / each.sum(axis=1, keepdims=True), wins) for each in odds))
    return float(np.mean(scores))


def report(stories: list[dict[str, Any]], view: int | None) -> None:
    firsts = np.array([told["places"] for told in stories]) == 1
    wins = firsts / firsts.sum(axis=1, keepdims=True)
    began = os.times().children_user
    chances = stated(stories, view)
    seconds = (os.times().children_user - began) / len(stories)
    won = np.broadcast_to(wins[:, None, None], chances.shape)
    print("All hands open" if view is None else f"As seat {view}", f"({seconds:.2f} s a match)")
    print(f"Brier score {brier(chances, won):.3f}, by totals {brier_of_totals(stories, wins):.3f}")
    tenths = np.minimum(10 * chances, 9).astype(int)
    for tenth in range(10):
        within = tenths == tenth
        # The positions of a match go together, so the error is taken over matches.
        error = ((won - chances) * within).sum(axis=(1, 2, 3)).std() * len(stories) ** 0.5
        said, came = chances[within].mean(), won[within].mean()
        print(f"  stated {said:6.1%}, came true {came:6.1%} ± {error / within.sum():.1%}")


def main(matches: str = "360", seed: str = "fresh chances") -> None:
    stories = [told_match(f"{seed} {number}") for number in range(int(matches))]
    report(stories, None)
    report(stories[: len(stories) // 4], 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
