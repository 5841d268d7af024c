"""Weighs a seat's choices, and compares what it chose with the best."""

import functools
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from callbreak_arena.game import Move
from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.replay import Redeal, Replay
from callbreak_arena.replays.decisions import Decision, decisions
from callbreak_arena.review.counting import DealCount
from callbreak_arena.review.values import (
    equal_cards,
    points_after_calls,
    score_table,
    tricks_after_cards,
)
from callbreak_arena.review.verdicts import Kind, Verdict
from callbreak_arena.review.weighing import Weighing
from callbreak_arena.rules import SPADES, Rules, suit
from callbreak_arena.rules.deal import MAX_LOW_CALL_REDEALS

# For each decision: half to choose, and half to measure.
GUESSES = 2400
# A decision with many choices gets fewer guesses, so that no rules make a review slow.
MOST_TRICKS_PLAYED = 150_000

# The keys of a request that seed its guesses. The clock is not one: it differs from run to run.
_POSITION = ("seat", "dealer", "hand", "calls", "history", "trick")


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
    return functools.cache(lambda call: Weighing({c: scores[call, n] for c, n in tricks.items()}))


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


def verdicts(replay: Replay, seat: int, work: float = 1) -> Iterator[Verdict]:
    """One at a time. The moves that the stand-in made are not the seat's own."""
    count = DealCount(replay.rules)
    for decision in decisions(replay):
        if decision.seat != seat:
            continue
        if decision.trick is None:
            count = DealCount(replay.rules)
        if not decision.stand_in and len(decision.request["legal"]) > 1:
            yield judge(decision, replay, work, count)


def judge(
    decision: Decision, replay: Replay, work: float = 1, count: DealCount | None = None
) -> Verdict:
    """`count` has seen the seat's earlier decisions of this deal."""
    request, chose, rules = decision.request, decision.answer, replay.rules
    count = count or DealCount(rules)
    redeals = replay.rounds[decision.round - 1].redeals
    if decision.trick:
        against = _weigh_cards(request, rules, work)
        weighing = against(request["calls"][decision.seat])
        counted = count.card(request, against, chose)
    else:
        may_redeal = may_be_redealt(redeals[: decision.attempt])
        weighing = weigh(request, rules, may_redeal=may_redeal, work=work)
        counted = count.call(weighing, chose)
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
        counted_loss=round(counted, 2),
        mistake=weighing.is_mistake(chose),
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
