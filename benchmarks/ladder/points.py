"""How often a ladder in points is wrong. Run it with `python -m benchmarks.ladder.points`."""

import random
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import cast

import click

from benchmarks.ladder.fields import BOTS, Field, make_field
from benchmarks.ladder.judging import Board, count_claims, ranked, wrong_pairs
from benchmarks.ladder.ladders import StockLadder, random_tables
from benchmarks.ladder.report import estimate, print_table
from benchmarks.ladder.table import SimulatedTable, Style
from callbreak_arena.ladder.history import SetPart, SetResult
from callbreak_arena.ladder.matchmaking import MAX_SETS, RECENT_SETS, Contender, choose_table
from callbreak_arena.ladder.systems import POINTS

LOOKS = (40, 160, 640)  # Matches per bot.
STEPS = (40, 120, 480)
LEADERS = 6
# A busy site, too, seats several sets between two updates of its ratings.
SETS_PER_UPDATE = 12


class PointsLadder:
    """The site's own code without its storage. Every bot is a team of its own."""

    def __init__(self, table: SimulatedTable, rng: random.Random) -> None:
        self.table, self.rng, self.tally = table, rng, POINTS.tally()
        self.sets = Counter[int]()
        self._recent_seats = deque[int](maxlen=4 * RECENT_SETS)

    def play(self, bots: Sequence[int]) -> None:
        results = zip(bots, self.table.play_set(bots), strict=True)
        self.tally.add(SetResult(tuple(SetPart(bot, None, total, False) for bot, total in results)))
        self.sets.update(bots)
        self._recent_seats.extend(bots)

    def play_chosen(self, most: int) -> None:
        """Plays that many sets by the site's matchmaking, or fewer if it rests."""
        for played in range(most):
            if played % SETS_PER_UPDATE == 0:
                ratings = dict.fromkeys(range(BOTS), POINTS.first_rating(None)) | dict(self.board())
                rated = self.sets.copy()
            waiting, recent = self.sets - rated, Counter(self._recent_seats)
            contenders = [
                Contender(bot, bot, rating, rated[bot], waiting[bot], team_sets=recent[bot])
                for bot, rating in ratings.items()
            ]
            seated = choose_table(contenders, self.rng)
            if seated is None:
                return
            self.play([cast(int, contender.id) for contender in seated])

    def board(self) -> Board:
        return self.tally.ratings(list(self.sets))


def stock(table: SimulatedTable, rng: random.Random) -> Iterator[Board]:
    ladder = StockLadder(table, BOTS)
    for matches in STEPS:
        for seated in random_tables(BOTS, matches, rng):
            ladder.play(seated)
        yield ladder.board()


def at_random(table: SimulatedTable, rng: random.Random) -> Iterator[Board]:
    ladder = PointsLadder(table, rng)
    for matches in STEPS:
        for seated in random_tables(BOTS, matches // 4, rng):
            ladder.play(seated)
        yield ladder.board()


def chosen(table: SimulatedTable, rng: random.Random) -> Iterator[Board]:
    """As many sets in all as at random tables."""
    ladder = PointsLadder(table, rng)
    for matches in STEPS:
        ladder.play_chosen(matches // 4 * BOTS // 4)
        yield ladder.board()


def wrong_among_leaders(board: Board, strengths: Sequence[float]) -> float:
    leaders = sorted(range(BOTS), key=lambda bot: -strengths[bot])[:LEADERS]
    return fmean(board[a].shown < board[b].shown for a, b in combinations(leaders, 2))


METHODS = {"Stock TrueSkill": stock, "Points, random tables": at_random, "Matchmaking": chosen}


def _compare(fields: Sequence[Field], seed: str, trials: int, stock_trials: int) -> None:
    wrong: dict[tuple[str, object], list[float]] = defaultdict(list)
    claims: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for field in fields:
        for name, method in METHODS.items():
            rng = random.Random(f"{seed} {field.name} {name}")
            table = SimulatedTable(field.styles, rng)
            for _ in range(stock_trials if method is stock else trials):
                for look, board in zip(LOOKS, method(table, rng), strict=True):
                    wrong[name, look].append(100 * wrong_pairs(ranked(board), field.strengths))
                    claims[name, look] += count_claims(board, field.strengths)
                wrong[name, "leaders"].append(100 * wrong_among_leaders(board, field.strengths))
    of_stock = fmean(wrong["Stock TrueSkill", LOOKS[-1]])
    print_table(
        ["% of pairs wrong", *map(str, LOOKS), f"Among the best {LEADERS}", "Share of stock"],
        (
            [
                name,
                *(estimate(wrong[name, column]) for column in (*LOOKS, "leaders")),
                f"{fmean(wrong[name, LOOKS[-1]]) / of_stock:.3f}",
            ]
            for name in METHODS
        ),
    )
    print_table(
        ["Claims", "Matches per bot", "Pairs told apart", "Right", "Boldest right"],
        (
            [
                name,
                str(look),
                f"{count['claims'] / count['pairs']:.1%}",
                f"{1 - count['wrong'] / count['claims']:.1%}",
                f"{1 - count['boldest_wrong'] / count['boldest']:.1%}",
            ]
            for (name, look), count in claims.items()
            if METHODS[name] is not stock
        ),
    )


def _rest(fields: Sequence[Field], seed: str) -> None:
    rng, matches, wrong = random.Random(f"{seed} rest"), [], []
    for field in fields:
        ladder = PointsLadder(SimulatedTable(field.styles, rng), rng)
        ladder.play_chosen(MAX_SETS * BOTS + 1)
        matches.append(4 * ladder.sets.total() / BOTS)
        wrong.append(100 * wrong_pairs(ranked(ladder.board()), field.strengths))
    print(f"It rests after {estimate(matches)} matches per bot, with {estimate(wrong)}% wrong.")


def _lift(fields: Sequence[Field], seed: str) -> None:
    """A bot that overcalls and plays at random sits 60 times, always with the same six bots."""
    rng, lifts, own = random.Random(f"{seed} lift"), [], []
    for field in [*fields] * 4:
        ladder = PointsLadder(SimulatedTable([*field.styles, Style(6, 2, 1)], rng), rng)
        for seated in random_tables(BOTS, 40, rng):
            ladder.play(seated)
        before, company = ladder.board(), rng.sample(range(BOTS), 6)
        for _ in range(60):
            ladder.play([BOTS, *rng.sample(company, 3)])
        after = ladder.board()
        gain = {bot: after[bot].shown - before[bot].shown for bot in before}
        lifts.append(fmean(gain.pop(bot) for bot in company) - fmean(gain.values()))
        own.append(after[BOTS].shown)
    print(f"A bot rated {fmean(own):.0f} lifts its company by {estimate(lifts, 3)} points a match.")


@click.command()
@click.option("--seed", default="report", help="Tune with another, such as 'tuning'.")
@click.option("--fields", "field_count", type=click.IntRange(2), default=8)
@click.option("--trials", type=click.IntRange(1), default=12, help="On each field.")
@click.option("--stock-trials", type=click.IntRange(1), default=4, help="They are slow.")
def main(seed: str, field_count: int, trials: int, stock_trials: int) -> None:
    """Measure how often a ladder in points is wrong. Needs a C compiler, as `cc`."""
    fields = [make_field(seed, number) for number in range(field_count)]
    _compare(fields, seed, trials, stock_trials)
    _lift(fields, seed)
    _rest(fields, seed)


if __name__ == "__main__":
    main()
