"""How often luck beats a boss, and how often skill fails to: python -m benchmarks.climb_luck

Each row plays real sets in this process. Its margins are then moved so that their mean is 0, which
is an equally strong bot that plays differently, or 2 points a match. Attempts draw from those sets.
"""

import argparse
import math
import random
from collections.abc import Iterator
from statistics import fmean, stdev

from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS, steady
from callbreak_arena.house.strategy import Message, Strategy, nearest_call
from callbreak_arena.league.bosses import Tally, lead
from callbreak_arena.rules import PRESETS, SEATS, Card, Rules

UPLOADS = 20
POINT = 30
Sets = list[list[int]]


def bold_call(request: Message, rules: Rules) -> int:
    return nearest_call(steady.count_tricks(request["hand"]) + 1, rules)


def careless_card(request: Message, rules: Rules) -> Card:
    slips = random.Random(str(request["hand"])).random() < 0.03
    return HOUSE_BOTS["random" if slips else "steady"].play(request, rules)


def first_card(request: Message, rules: Rules) -> Card:
    legal: list[Card] = request["legal"]
    return legal[0]


def play_sets(bot: Strategy, boss: str, rules: Rules, count: int) -> Sets:
    def match(seed: int, seat: int) -> int:
        game = Game(rules, f"luck {seed}")
        while not game.over:
            game.step(game.ask(bot if game.turn == seat else HOUSE_BOTS[boss]))
        return lead(game.total_tenths, seat)

    return [[match(seed, seat) for seat in SEATS] for seed in range(count)]


def rows(rules: Rules, count: int) -> Iterator[tuple[str, Sets]]:
    wild = Strategy(HOUSE_BOTS["random"].call, first_card)
    for name, bot, boss in [
        ("Random calls, against random", wild, "random"),
        ("simple, against greedy", HOUSE_BOTS["simple"], "greedy"),
        ("3% of cards random, against steady", Strategy(steady.call, careless_card), "steady"),
        ("Bolder calls, against steady", Strategy(bold_call, steady.play), "steady"),
        ("steady, against simple", HOUSE_BOTS["steady"], "simple"),
    ]:
        yield name, (sets := play_sets(bot, boss, rules, count))
    # The hardest kind: it is really better until the rare match that costs it everything.
    for every in (200, 40):
        crashes = [
            [
                -9 * rules.rounds * POINT if (4 * n + at) % every == 0 else x
                for at, x in enumerate(s)
            ]
            for n, s in enumerate(sets)
        ]
        yield f"The same, with a fault in 1 match of {every}", crashes


def attempts(sets: Sets, margin: int, rules: Rules, count: int) -> list[Tally]:
    shift = margin * POINT - fmean(map(fmean, sets))
    # Rounded against the claim that is being tested.
    whole = math.floor(shift) if margin else math.ceil(shift)
    moved, dice, ended = [[x + whole for x in each] for each in sets], random.Random(0), []
    for _ in range(count):
        leads: list[int] = []
        while (tally := Tally(leads, rules.rounds)).verdict == "open":
            leads += dice.choice(moved)
        ended.append(tally)
    return ended


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=200, help="of real play, for each row")
    parser.add_argument("--authors", type=int, default=200, help=f"each has {UPLOADS} uploads")
    parser.add_argument("--rules", choices=PRESETS, default="standard")
    options = parser.parse_args()
    rules = PRESETS[options.rules]
    print("Play | spread of a set | equal: passes in 20 uploads, matches | +2: passes, matches")
    for name, sets in rows(rules, options.sets):
        equal = attempts(sets, 0, rules, options.authors * UPLOADS)
        better = attempts(sets, 2, rules, options.authors * 5)
        won = [each.verdict == "won" for each in equal]
        lucky = fmean(any(won[at : at + UPLOADS]) for at in range(0, len(won), UPLOADS))
        print(
            f"{name} | {stdev(map(fmean, sets)) / POINT:.1f}",
            f"{lucky:.1%}, {fmean(each.matches for each in equal):.0f}",
            f"{fmean(each.verdict == 'won' for each in better):.1%}, "
            f"{fmean(each.matches for each in better):.0f}",
            sep=" | ",
            flush=True,
        )


if __name__ == "__main__":
    main()
