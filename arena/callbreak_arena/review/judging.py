"""Weighs a seat's choices, and compares what it chose with the best.

The best of many rough estimates flatters itself. So one set of guesses chooses the best move, and
another measures it.
"""

import hashlib
import json
import math
from collections.abc import Callable, Container, Iterator, Sequence

import numpy as np

from callbreak_arena.game import Move
from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.replay import Redeal, Replay
from callbreak_arena.replays.decisions import Decision, decisions
from callbreak_arena.review.hands import Floats
from callbreak_arena.review.values import (
    equal_cards,
    points_after_calls,
    score_table,
    tricks_after_cards,
)
from callbreak_arena.review.verdicts import Kind, Verdict
from callbreak_arena.rules import SPADES, Rules, suit
from callbreak_arena.rules.deal import MAX_LOW_CALL_REDEALS

# For each decision: half to choose, and half to measure.
GUESSES = 2400
# A decision with many choices gets fewer guesses, so that no rules make a review slow.
MOST_TRICKS_PLAYED = 150_000
# A mistake loses at least this many points, even if its measure is this many errors too high.
LEAST_MISTAKE = 0.1
SURE_ERRORS = 2.5

# The keys of a request that seed its guesses. The clock is not one: it differs from run to run.
_POSITION = ("seat", "dealer", "hand", "calls", "history", "trick")


class Weighing:
    """Each choice's points in each guess. The first half chooses, and the second measures."""

    def __init__(self, points: dict[Move, Floats]) -> None:
        halves = {move: np.split(each, 2) for move, each in points.items()}
        self.best = max(halves, key=lambda move: halves[move][0].mean())
        self._measured = {move: second for move, (_, second) in halves.items()}
        self.values = {str(m): round(float(each.mean()), 2) for m, each in self._measured.items()}

    def loss(self, move: Move) -> tuple[float, float]:
        """With its standard error."""
        gains = self._measured[self.best] - self._measured[move]
        return float(gains.mean()), float(gains.std()) / math.sqrt(len(gains))


def weigh(request: Message, rules: Rules, *, may_redeal: bool = True, work: float = 1) -> Weighing:
    """It sees only the request, so no hidden card can sway it. `work` multiplies the guesses."""
    if request["type"] == "play":
        return _weigh_cards(request, rules, work)(request["calls"][request["seat"]])
    return Weighing(
        points_after_calls(request, rules, *_guessing(request, rules, work), may_redeal)
    )


def may_be_redealt(earlier: Sequence[Redeal]) -> bool:
    """Whether low calls would be thrown in, after these deals of the round."""
    return sum(redeal.reason == "low_calls" for redeal in earlier) < MAX_LOW_CALL_REDEALS


def _weigh_cards(request: Message, rules: Rules, work: float) -> Callable[[int], Weighing]:
    """By the call that the tricks are scored against."""
    tricks = tricks_after_cards(request, rules, *_guessing(request, rules, work))
    scores = score_table(rules)
    return lambda call: Weighing({card: scores[call, won] for card, won in tricks.items()})


def _guessing(request: Message, rules: Rules, work: float) -> tuple[int, np.random.Generator]:
    """An even number of guesses, and the dice for them."""
    tricks = _playouts_a_guess(request, rules) * len(request["hand"])
    half = max(2, int(work * min(GUESSES, MOST_TRICKS_PLAYED // tricks)) // 2)
    position = json.dumps([half, *map(request.get, _POSITION)], sort_keys=True)
    seed = int.from_bytes(hashlib.sha256(position.encode()).digest())
    return 2 * half, np.random.default_rng(seed)


def _playouts_a_guess(request: Message, rules: Rules) -> int:
    if request["type"] == "play":
        return len(set(equal_cards(request).values()))
    return 1 if rules.max_extra_tricks is None else len(request["legal"])


def review_seat(replay: Replay, seat: int, work: float = 1) -> list[Verdict]:
    """The replay must verify."""
    return list(verdicts(replay, seat, work))


def verdicts(
    replay: Replay, seat: int, work: float = 1, skip: Container[int] = ()
) -> Iterator[Verdict]:
    """One at a time. The moves that the stand-in made after a fault are not the seat's own.

    Nor are those in `skip`, which counts all the moves of the match from 0.
    """
    better_call = None
    for turn, decision in enumerate(decisions(replay)):
        if decision.seat != seat:
            continue
        if decision.trick is None:
            better_call = None
        if turn not in skip and not decision.stand_in and len(decision.request["legal"]) > 1:
            yield (verdict := judge(decision, replay, work, better_call))
            # Where a spare trick can break a call, other calls ask for other cards altogether.
            if not decision.trick and verdict.mistake and replay.rules.max_extra_tricks is None:
                better_call = int(verdict.best)


def judge(
    decision: Decision, replay: Replay, work: float = 1, better_call: int | None = None
) -> Verdict:
    """`better_call` is the one that the seat should have made, if its own was a mistake."""
    request, chose, rules = decision.request, decision.answer, replay.rules
    redeals = replay.rounds[decision.round - 1].redeals
    if decision.trick:
        against = _weigh_cards(request, rules, work)
        weighing = against(request["calls"][decision.seat])
        counting = against(better_call) if better_call else weighing
    else:
        may_redeal = may_be_redealt(redeals[: decision.attempt])
        weighing = counting = weigh(request, rules, may_redeal=may_redeal, work=work)
    loss, error = weighing.loss(chose)
    best = weighing.best if loss or error else chose
    before = request["trick"] if decision.trick else [call for call in request["calls"] if call]
    return Verdict(
        round=decision.round,
        redeal=decision.attempt + 1 if decision.attempt < len(redeals) else None,
        trick=decision.trick,
        place=len(before) + 1,
        seat=decision.seat,
        chose=chose,
        best=best,
        kind=_kind(request, chose, best),
        loss=round(loss, 2),
        error=round(error, 3),
        counted_loss=round(counting.loss(chose)[0], 2),
        mistake=loss - SURE_ERRORS * error >= LEAST_MISTAKE,
        values=weighing.values,
    )


def _kind(request: Message, chose: Move, best: Move) -> Kind | None:
    if isinstance(chose, int):
        return None if chose == best else "call_high" if chose > int(best) else "call_low"
    if not request["trick"]:
        return "lead"
    if suit(chose) == suit(request["trick"][0]):
        return "follow"
    return "trump" if suit(chose) == SPADES else "discard"
