"""Holds a leaderboard against the true strengths."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean

from callbreak_arena.ladder.estimate import Estimate

Board = Mapping[int, Estimate]


def ranked(board: Board) -> list[int]:
    return sorted(board, key=lambda bot: -board[bot].shown)


def wrong_pairs(order: Sequence[int], strengths: Sequence[float]) -> float:
    """The share of pairs in which the bot that is ranked higher is truly the weaker."""
    return fmean(strengths[above] < strengths[below] for above, below in combinations(order, 2))


def count_claims(board: Board, strengths: Sequence[float]) -> Counter[str]:
    """Counts the pairs, those in which one is called stronger, and those called wrongly.

    Most claims are about bots far apart and are easy, so the boldest are counted again on their
    own: each bot's claim over the nearest bot that it is said to beat.
    """
    order, count = ranked(board), Counter[str]()
    for place, above in enumerate(order):
        below = order[place + 1 :]
        beaten = [bot for bot in below if board[above].is_clearly_above(board[bot])]
        wrong = [strengths[above] < strengths[bot] for bot in beaten]
        count.update(pairs=len(below), claims=len(wrong), wrong=sum(wrong))
        count.update(boldest=len(wrong[:1]), boldest_wrong=sum(wrong[:1]))
    return count
