"""Referees a replay again, and names the first move or figure that does not hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.protocol.replay import Fault, Redeal, Replay, RoundRecord, TrickRecord
from callbreak_arena.rules import (
    DECK,
    TRICKS,
    Deal,
    Hands,
    IllegalMoveError,
    places,
    points,
    redeal_reason,
    sort_hand,
)
from callbreak_arena.rules.cards import deck_problem
from callbreak_arena.rules.deal import redeals_for_low_calls


class DiscrepancyError(Exception):
    """The replay records something that the rules do not give."""


def verify(replay: Replay) -> None:
    """Raises DiscrepancyError at the first thing in the replay that does not hold."""
    totals = [0] * 4
    for number, record in enumerate(replay.rounds[: replay.rules.rounds], start=1):
        with at(f"round {number}"):
            scores = _verify_round(replay, number, record)
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
    expect("the number of rounds", len(replay.rounds), replay.rules.rounds)
    faulted = [fault.seat for fault in replay.faults]
    for fault in replay.faults:
        if faulted.count(fault.seat) > 1:
            raise DiscrepancyError(f"faults: seat {fault.seat} has more than one")
        if not _could_have_happened(fault, replay):
            raise DiscrepancyError(f"faults: seat {fault.seat}'s is at a turn that it never had")
    expect("totals", replay.totals, [points(total) for total in totals])
    expect("places", replay.places, places(totals, faulted))


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except DiscrepancyError as error:
        raise DiscrepancyError(f"{place}, {error}") from None


def expect(what: str, recorded: object, right: object) -> None:
    if recorded != right:
        raise DiscrepancyError(f"{what}: the file has {recorded}, but the rules give {right}")


def _verify_round(replay: Replay, number: int, record: RoundRecord) -> list[int]:
    seed = replay.seed
    first_dealer = replay.rounds[0].dealer if seed is None else SeededDeals(seed).first_dealer
    expect("dealer", record.dealer, (first_dealer + number - 1) % 4)
    low_calls = 0
    for attempt, redeal in enumerate(record.redeals):
        with at(f"redeal {attempt + 1}"):
            _verify_hands(redeal.hands, seed, number, attempt)
            _verify_redeal(redeal, record.dealer, low_calls, replay)
        low_calls += redeal.reason == "low_calls"

    _verify_hands(record.hands, seed, number, len(record.redeals))
    if reason := redeal_reason(record.hands, replay.rules):
        raise DiscrepancyError(f"hands: they were played, but the rules redeal them ({reason})")
    deal = Deal(record.hands, record.dealer, replay.rules)
    _verify_calls(deal, record.calls)
    if redeals_for_low_calls(record.calls, low_calls, replay.rules):
        raise DiscrepancyError(f"calls: they add up to {sum(record.calls)}, so the rules redeal")
    for trick_number, trick in enumerate(record.tricks[:TRICKS], start=1):
        with at(f"trick {trick_number}"):
            _verify_trick(deal, trick)
    expect("the number of tricks", len(record.tricks), TRICKS)
    expect("won", record.won, deal.won)
    expect("scores", record.scores, [points(score) for score in deal.scores()])
    return deal.scores()


def _verify_hands(hands: Hands, seed: str | None, number: int, attempt: int) -> None:
    if problem := deck_problem(hands):
        raise DiscrepancyError(f"hands: {problem}")
    dealt = [sort_hand(hand) for hand in hands]
    if seed is not None and dealt != SeededDeals(seed).hands(number, attempt):
        raise DiscrepancyError("hands: they are not the ones that the seed deals")


def _verify_redeal(redeal: Redeal, dealer: int, low_calls: int, replay: Replay) -> None:
    reason = redeal_reason(redeal.hands, replay.rules)
    if reason is None and redeal.calls is not None:
        _verify_calls(Deal(redeal.hands, dealer, replay.rules), redeal.calls)
        if redeals_for_low_calls(redeal.calls, low_calls, replay.rules):
            reason = "low_calls"
    if reason == "no_spade" and redeal.reason == "no_face":
        # Both can apply to one deal, and another referee may have named the other.
        reason = redeal_reason(redeal.hands, replace(replay.rules, redeal_no_spade=False)) or reason
    expect("reason", redeal.reason, reason or "no redeal")


def _verify_calls(deal: Deal, calls: list[int]) -> None:
    while deal.calling:
        try:
            deal.call(calls[deal.turn])
        except IllegalMoveError as error:
            raise DiscrepancyError(f"calls: seat {deal.turn} {error}") from None


def _verify_trick(deal: Deal, trick: TrickRecord) -> None:
    expect("leader", trick.leader, deal.leader)
    for card in trick.cards:
        if card not in DECK:
            raise DiscrepancyError(f"seat {deal.turn} played {card[:20]!r}, which is no card")
        try:
            deal.play(card)
        except IllegalMoveError as error:
            raise DiscrepancyError(f"seat {deal.turn} {error}") from None
    expect("winner", trick.winner, deal.history[-1]["winner"])


def _could_have_happened(fault: Fault, replay: Replay) -> bool:
    if fault.round is None:
        return fault.trick is None
    if not 1 <= fault.round <= len(replay.rounds):
        return False
    redeals = replay.rounds[fault.round - 1].redeals
    if fault.attempt in (None, len(redeals)):
        return fault.trick is None or 1 <= fault.trick <= TRICKS
    called = [attempt for attempt, redeal in enumerate(redeals) if redeal.reason == "low_calls"]
    return fault.trick is None and fault.attempt in called
