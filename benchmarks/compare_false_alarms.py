"""How often `callbreak compare` tells equal versions apart, and what pairing saves.

Run it with `python -m benchmarks.compare_false_alarms`. It takes about a minute.
"""

import random
import statistics
from collections.abc import Callable, Iterable

from callbreak_arena.authoring.compare.sequential import SequentialTest, Verdict
from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.strategy import Message, Strategy
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import Card, Rules

RUNS, GAMES, MATCHES = 1000, 2000, 1500
STEADY = HOUSE_BOTS["steady"]

Draw = Callable[[random.Random, int], list[int]]


def weighted(weights: dict[int, int]) -> Draw:
    assert sum(tenths * weight for tenths, weight in weights.items()) == 0
    return lambda dice, games: dice.choices(list(weights), list(weights.values()), k=games)


# Differences in tenths, each with a mean of nothing.
EQUAL_VERSIONS: dict[str, Draw] = {
    "Never a difference": weighted({0: 1}),
    "Normal, sd 7": lambda dice, games: [round(dice.gauss(0, 70)) for _ in range(games)],
    "98% zero, else 6 either way": weighted({0: 98, 60: 1, -60: 1}),
    "90% zero, else +1 or rarely -6": weighted({0: 63, 10: 6, -60: 1}),
    "50% zero, else +0.1 or rarely -8": weighted({0: 81, 1: 80, -80: 1}),
    "+0.1 or rarely -16": weighted({1: 160, -160: 1}),
    "+1 or rarely -16": weighted({10: 16, -160: 1}),
    "+2 or rarely -16": weighted({20: 8, -160: 1}),
    "+0.5 or rarely -20, by a late fault": weighted({5: 40, -200: 1}),
}
# A fault in the first round costs about 50 points. With these the test misses its limit of 5%.
RARE_EARLY_FAULTS = {
    "+0.5 or rarely -50, by an early one": weighted({5: 100, -500: 1}),
    "+2 or rarely -50": weighted({20: 25, -500: 1}),
}


def first_verdict(differences: Iterable[int]) -> tuple[Verdict, int]:
    test = SequentialTest.under(Rules())
    for difference in differences:
        test.add(difference)
        if test.verdict != "undecided":
            break
    return test.verdict, test.games


def total(strategy: Strategy, game: int) -> int:
    seats = [StrategySeat(STEADY, Rules())] * 4
    seats[game % 4] = StrategySeat(strategy, Rules())
    replay = referee_match(seats, [""] * 4, Rules(), Limits(), SeededDeals(str(game)))
    return replay.counted_totals()[game % 4]


def careless(chance: float, dice: random.Random) -> Strategy:
    """house:steady, but now and then it plays any legal card."""

    def play(request: Message, rules: Rules) -> Card:
        legal: list[Card] = request["legal"]
        return dice.choice(legal) if dice.random() < chance else STEADY.play(request, rules)

    return Strategy(STEADY.call, play)


def resampled(differences: list[int]) -> Draw:
    return lambda dice, games: dice.choices(differences, k=games)


def main() -> None:
    dice = random.Random(1)
    steady = [total(STEADY, game) for game in range(MATCHES)]
    cases = EQUAL_VERSIONS | RARE_EARLY_FAULTS
    for chance in (0.01, 0.1):
        one, other = ([total(careless(chance, dice), n) for n in range(MATCHES)] for _ in range(2))
        paired = [new - old for new, old in zip(one, steady, strict=True)]
        saving = (statistics.variance(one) + statistics.variance(steady)) / statistics.variance(
            paired
        )
        print(f"{chance:.0%} of cards at random: pairing cuts the variance {saving:.1f} times")
        itself = [a - b for a, b in zip(one, other, strict=True)]
        # Either run of a bot could have been the first.
        cases[f"Real play, {chance:.0%} random, itself"] = resampled(itself + [-x for x in itself])
    print(f"\nFalse alarms in {RUNS} runs of up to {GAMES} games")
    for case, draw in cases.items():
        alarms = sum(first_verdict(draw(dice, GAMES))[0] != "undecided" for _ in range(RUNS))
        print(f"{case:36}{alarms / RUNS:6.1%}")
    print("\nMedian games to a verdict, with normal differences")
    for gain, spread in [(50, 70), (20, 70), (10, 70), (5, 20), (2, 20)]:
        runs = ((round(dice.gauss(gain, spread)) for _ in range(10**5)) for _ in range(200))
        games = statistics.median(first_verdict(run)[1] for run in runs)
        print(f"{gain / 10:+.1f} points a match, sd {spread / 10:.0f}: {games:.0f}")


if __name__ == "__main__":
    main()
