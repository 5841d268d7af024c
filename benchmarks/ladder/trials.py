"""One trial: every way of running a ladder, once each, on one field."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy

from benchmarks.ladder.fields import BOTS, Field
from benchmarks.ladder.judging import Board, count_claims, ranked, wrong_pairs
from benchmarks.ladder.ladders import SiteLadder, StockLadder, random_tables
from benchmarks.ladder.table import SimulatedTable
from callbreak_arena.ladder.matchmaking import MAX_SETS

MATCHES_PER_BOT = (20, 40, 80, 160, 320, 640)
STOCK = "Stock TrueSkill, ordinary matches"
RANDOM = "This ladder, random tables"
CHOSEN = "This ladder, its own matchmaking"
MARGINS = "Least squares on margins, for scale"

FOUNDERS = 6
UNTIL_REST = MAX_SETS * BOTS + 1
SETS_BETWEEN_LOOKS = 20
MOST_COPIES = 10
NEWCOMER_SETS = 60


@dataclass
class Trial:
    wrong: dict[str, list[float]] = field(default_factory=dict)  # by MATCHES_PER_BOT
    claims: dict[str, Counter[str]] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)


def run_trial(bots: Field, seed: str) -> Trial:
    rng = random.Random(seed)
    table, trial = SimulatedTable(bots.styles, rng), Trial()
    for name, method in {STOCK: _stock, RANDOM: _random_tables, CHOSEN: _chosen_tables}.items():
        boards = list(method(table, rng))
        trial.wrong[name] = [wrong_pairs(ranked(board), bots.strengths) for board in boards]
        if name != STOCK:
            trial.claims[name] = sum((count_claims(b, bots.strengths) for b in boards), Counter())
    trial.wrong[MARGINS] = [wrong_pairs(order, bots.strengths) for order in _margins(table, rng)]
    _joining_at_random(bots, table, rng, trial)
    _joining_weakest_first(bots, table, rng, trial)
    trial.figures |= _newcomer(bots, random.Random(f"{seed} newcomer"))
    return trial


def _steps() -> list[int]:
    """The matches that each bot plays from one look at the board to the next."""
    return numpy.diff(MATCHES_PER_BOT, prepend=0).tolist()


def _stock(table: SimulatedTable, rng: random.Random) -> Iterator[Board]:
    ladder = StockLadder(table, BOTS)
    for matches in _steps():
        for seated in random_tables(BOTS, matches, rng):
            ladder.play(seated)
        yield ladder.board()


def _random_tables(table: SimulatedTable, rng: random.Random) -> Iterator[Board]:
    ladder = SiteLadder(table, range(BOTS), rng)
    for matches in _steps():
        for seated in random_tables(BOTS, matches // 4, rng):
            ladder.play(seated)
        yield ladder.board()


def _chosen_tables(table: SimulatedTable, rng: random.Random) -> Iterator[Board]:
    """As many sets in all as at random tables, shared out as the matchmaking sees fit."""
    ladder = SiteLadder(table, range(BOTS), rng)
    for matches in _steps():
        ladder.play_chosen(matches // 4 * BOTS // 4)
        yield ladder.board()


def _margins(table: SimulatedTable, rng: random.Random) -> Iterator[list[int]]:
    """What sets at random tables hold for a method that sees all their totals at once."""
    met, margins = numpy.zeros((BOTS, BOTS)), numpy.zeros(BOTS)
    for matches in _steps():
        for seated in random_tables(BOTS, matches // 4, rng):
            totals = numpy.array(table.play_set(seated))
            met[numpy.ix_(seated, seated)] += numpy.eye(4) - 1 / 4
            margins[seated] += totals - totals.mean()
        yield numpy.argsort(-numpy.linalg.lstsq(met, margins)[0]).tolist()


def _join(
    ladder: SiteLadder, arrivals: Sequence[int], sets_apart: int, strengths: Sequence[float]
) -> Counter[str]:
    """Lets the bots in one by one, plays on to rest, and counts the claims made on the way."""
    claims = Counter[str]()
    for bot in arrivals:
        ladder.upload(bot)
        if len(ladder.ratings) < FOUNDERS:
            continue
        for _ in range(0, UNTIL_REST if bot == arrivals[-1] else sets_apart, SETS_BETWEEN_LOOKS):
            if not ladder.play_chosen(SETS_BETWEEN_LOOKS):
                break
            claims += count_claims(ladder.board(), strengths)
    return claims


def _joining_at_random(
    bots: Field, table: SimulatedTable, rng: random.Random, trial: Trial
) -> None:
    ladder = SiteLadder(table, [], rng)
    claims = _join(ladder, rng.sample(range(BOTS), BOTS), 60, bots.strengths)
    trial.claims["Joining in any order, 60 sets apart"] = claims
    trial.figures |= {
        "Any order: matches per bot until rest": 4 * ladder.sets.total() / BOTS,
        "Any order: % of pairs wrong at rest": _percent_wrong(ladder, bots),
    }
    hasty, patient = rng.sample(ranked(ladder.board())[2:-2], 2)
    trial.figures |= {
        "Places gained by copies, each judged after 40 sets": _copies(ladder, hasty, 40),
        "Places gained by copies, each judged at rest": _copies(ladder, patient, UNTIL_REST),
    }


def _joining_weakest_first(
    bots: Field, table: SimulatedTable, rng: random.Random, trial: Trial
) -> None:
    """A middling veteran is rated among the very weakest, and then ever stronger bots arrive."""
    arrivals = sorted(range(BOTS), key=bots.strengths.__getitem__)
    veteran = arrivals.pop(BOTS // 2)
    true_place = BOTS - 1 - BOTS // 2
    ladder = SiteLadder(table, [], rng)
    claims = _join(ladder, [veteran, *arrivals], UNTIL_REST, bots.strengths)
    trial.claims["Joining weakest first, each once the ladder rests"] = claims
    too_high = true_place - ranked(ladder.board()).index(veteran)
    trial.figures |= {
        "Weakest first: % of pairs wrong at rest": _percent_wrong(ladder, bots),
        "Weakest first: places by which the veteran ends too high": too_high,
    }


def _newcomer(bots: Field, rng: random.Random) -> dict[str, float]:
    """How far from its true place a bot stands, soon after it joins a field that is well known."""
    chosen = SiteLadder(SimulatedTable(bots.styles, rng), range(BOTS), rng)
    for seated in random_tables(BOTS, MATCHES_PER_BOT[-1] // 4, rng):
        chosen.play(seated)
    bot = rng.randrange(BOTS)
    del chosen.ratings[bot]
    chosen.upload(bot)
    drawn = SiteLadder(chosen.table, [], rng)
    drawn.ratings = chosen.board()

    chosen.play_chosen(NEWCOMER_SETS)
    for seated in random_tables(BOTS, NEWCOMER_SETS * 4 // BOTS, rng):
        drawn.play(seated)
    true_place = sum(strength > bots.strengths[bot] for strength in bots.strengths)
    return {
        f"Newcomer: places off after {NEWCOMER_SETS} sets, {name}": abs(
            ranked(ladder.board()).index(bot) - true_place
        )
        for name, ladder in {"random tables": drawn, "matchmaking": chosen}.items()
    }


def _copies(ladder: SiteLadder, bot: int, patience: int) -> int:
    """Uploads one bot again and again until a copy looks better. The places gained in the end."""
    place, mu = ranked(ladder.board()).index(bot), ladder.ratings[bot].mu
    for _ in range(MOST_COPIES):
        ladder.upload(bot)
        ladder.play_chosen(patience)
        if ladder.ratings[bot].mu > mu:
            break
    ladder.play_chosen(UNTIL_REST)
    return place - ranked(ladder.board()).index(bot)


def _percent_wrong(ladder: SiteLadder, bots: Field) -> float:
    return 100 * wrong_pairs(ranked(ladder.board()), bots.strengths)
