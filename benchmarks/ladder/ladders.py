"""The ladders that are compared: stock TrueSkill's, and the site's own code without its storage."""

import random
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

import trueskill

from benchmarks.ladder.table import SimulatedTable
from callbreak_arena.ladder.history import SetPart, SetResult, apply_set
from callbreak_arena.ladder.matchmaking import RECENT_SETS, Contender, choose_table
from callbreak_arena.ladder.ratings import Rating, first_rating
from callbreak_arena.rules import places


def random_tables(bots: int, each: int, rng: random.Random) -> Iterator[list[int]]:
    """Seats every bot at exactly `each` tables."""
    for _ in range(each):
        order = rng.sample(range(bots), bots)
        yield from (order[start : start + 4] for start in range(0, bots, 4))


class StockLadder:
    """The library's defaults, on the places of ordinary matches."""

    def __init__(self, table: SimulatedTable, bots: int) -> None:
        self.table = table
        self.ratings = [trueskill.Rating() for _ in range(bots)]

    def play(self, bots: Sequence[int]) -> None:
        ranks = places(self.table.play_match(bots))
        after = trueskill.rate([(self.ratings[bot],) for bot in bots], ranks)
        for bot, (rating,) in zip(bots, after, strict=True):
            self.ratings[bot] = rating

    def board(self) -> dict[int, Rating]:
        return {bot: Rating(each.mu, each.sigma) for bot, each in enumerate(self.ratings)}


class SiteLadder:
    """Every bot is a team of its own."""

    def __init__(self, table: SimulatedTable, bots: Iterable[int], rng: random.Random) -> None:
        self.table = table
        self.rng = rng
        self.ratings = {bot: first_rating(None) for bot in bots}
        self.sets = Counter[int]()
        self._recent_seats = deque[int](maxlen=4 * RECENT_SETS)

    def upload(self, bot: int) -> None:
        """A new bot, or a new version of one that is there."""
        self.ratings[bot] = first_rating(self.ratings.get(bot))
        self.sets[bot] = 0

    def play(self, bots: Sequence[int]) -> None:
        results = zip(bots, self.table.play_set(bots), strict=True)
        result = SetResult(tuple(SetPart(bot, None, total, False) for bot, total in results))
        self.ratings |= apply_set(self.ratings, result)
        self.sets.update(bots)
        self._recent_seats.extend(bots)

    def play_chosen(self, most: int) -> int:
        """Plays that many sets by the site's matchmaking, or fewer if it rests. Says how many."""
        for played in range(most):
            recent = Counter(self._recent_seats)
            contenders = [
                Contender(bot, bot, rating, self.sets[bot], 0, team_sets=recent[bot])
                for bot, rating in self.ratings.items()
            ]
            seated = choose_table(contenders, self.rng)
            if seated is None:
                return played
            self.play([cast(int, contender.id) for contender in seated])
        return most

    def board(self) -> dict[int, Rating]:
        return dict(self.ratings)
