"""Guesses at the hidden hands of a request, and how each move ends in them.

The guesses follow from the seed and the position alone, and are the same on every machine. Each is
the last one with some cards swapped, so take standard errors from the means of batches.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from callbreak_arena.engine import ALL_LEARNT, Style
from callbreak_arena.engine.machine import ask
from callbreak_arena.engine.questions import NUMBERS, Request, question
from callbreak_arena.rules import Card, Rules

MOST_GUESSES = 4096


class Outcomes(NamedTuple):
    """The arrays are by move, then by guess, then by seat. Scores are in tenths.

    Where the calls are thrown in, every seat has the mean score of a fresh deal, and no tricks.
    """

    moves: list[int | Card]
    scores: NDArray[np.int16]
    tricks: NDArray[np.int16]


def outcomes(
    request: Request,
    rules: Rules,
    guesses: int,
    *,
    seed: int = 0,
    moves: Sequence[int | Card] | None = None,
    styles: Sequence[Style] = ALL_LEARNT,
    may_redeal: bool = True,
) -> Outcomes:
    """For `moves`, or else for every legal one. They all share the same guesses."""
    tried = list(request["legal"] if moves is None else moves)
    asked = question(request, rules, seed=seed, styles=styles, moves=tried, may_redeal=may_redeal)
    _, answer = ask("weigh", asked, guesses, answer_bytes=16 * len(tried) * guesses)
    endings = np.frombuffer(answer, "<i2").reshape(len(tried), guesses, 2, 4)
    return Outcomes(tried, endings[:, :, 0], endings[:, :, 1])


def guess_hands(
    request: Request,
    rules: Rules,
    guesses: int,
    *,
    seed: int = 0,
    styles: Sequence[Style] = ALL_LEARNT,
) -> list[list[list[Card]]]:
    """For each guess, the cards that the four seats still hold."""
    asked = question(request, rules, seed=seed, styles=styles)
    _, answer = ask("guess", asked, guesses, answer_bytes=32 * guesses)
    return [
        [[card for card, number in NUMBERS.items() if hand >> number & 1] for hand in hands]
        for hands in np.frombuffer(answer, "<u8").reshape(guesses, 4).tolist()
    ]
