"""Referees a replay again, and names the first move or figure that does not hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.game import Game
from callbreak_arena.protocol.replay import Fault, Redeal, Replay, RoundRecord, TrickRecord
from callbreak_arena.replays.recorded import game_of
from callbreak_arena.rules import (
    DECK,
    TRICKS,
    Hands,
    IllegalMoveError,
    places,
    points,
    redeal_reason,
    sort_hand,
)
from callbreak_arena.rules.cards import deck_problem


class DiscrepancyError(Exception):
    """The replay records something that the rules do not give."""


def verify(replay: Replay) -> None:
    """Raises DiscrepancyError at the first thing in the replay that does not hold."""
    game = game_of(replay)
    for number, record in enumerate(replay.rounds[: replay.rules.rounds], start=1):
        with at(f"round {number}"):
            _verify_round(game, number, record)
    expect("the number of rounds", len(replay.rounds), replay.rules.rounds)
    faulted = [fault.seat for fault in replay.faults]
    for fault in replay.faults:
        if faulted.count(fault.seat) > 1:
            raise DiscrepancyError(f"faults: seat {fault.seat} has more than one")
        if not _could_have_happened(fault, replay):
            raise DiscrepancyError(f"faults: seat {fault.seat}'s is at a turn that it never had")
    if not set(replay.stand_in_turns) <= set(range(len(game.moves))):
        raise DiscrepancyError("stand_in_turns: one is no move of this match")
    expect("totals", replay.totals, game.totals)
    expect("places", replay.places, places(game.total_tenths, faulted))


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except DiscrepancyError as error:
        raise DiscrepancyError(f"{place}, {error}") from None


def expect(what: str, recorded: object, right: object) -> None:
    if recorded != right:
        raise DiscrepancyError(f"{what}: the file has {recorded}, but the rules give {right}")


def _verify_round(game: Game, number: int, record: RoundRecord) -> None:
    seed = game.seed
    dealer = game.deal.dealer if seed is None else (SeededDeals(seed).first_dealer + number - 1) % 4
    expect("dealer", record.dealer, dealer)
    for attempt, redeal in enumerate(record.redeals):
        with at(f"redeal {attempt + 1}"):
            _verify_hands(redeal.hands, seed, number, attempt)
            _verify_redeal(game, attempt, redeal)

    attempt = len(record.redeals)
    _verify_hands(record.hands, seed, number, attempt)
    if reason := _thrown_in(game, attempt):
        raise DiscrepancyError(f"hands: they were played, but the rules redeal them ({reason})")
    _verify_calls(game, record.calls)
    if _thrown_in(game, attempt):
        raise DiscrepancyError(f"calls: they add up to {sum(record.calls)}, so the rules redeal")
    deal = game.deal
    for trick_number, trick in enumerate(record.tricks[:TRICKS], start=1):
        with at(f"trick {trick_number}"):
            _verify_trick(game, trick)
    expect("the number of tricks", len(record.tricks), TRICKS)
    expect("won", record.won, deal.won)
    expect("scores", record.scores, [points(score) for score in deal.scores()])


def _thrown_in(game: Game, attempt: int) -> str | None:
    """Why the game threw this deal of its round in, or None if it has not."""
    return game.redeals[attempt].reason if attempt < len(game.redeals) else None


def _verify_hands(hands: Hands, seed: str | None, number: int, attempt: int) -> None:
    if problem := deck_problem(hands):
        raise DiscrepancyError(f"hands: {problem}")
    dealt = [sort_hand(hand) for hand in hands]
    if seed is not None and dealt != SeededDeals(seed).hands(number, attempt):
        raise DiscrepancyError("hands: they are not the ones that the seed deals")


def _verify_redeal(game: Game, attempt: int, redeal: Redeal) -> None:
    if not _thrown_in(game, attempt) and redeal.calls is not None:
        _verify_calls(game, redeal.calls)
    reason = _thrown_in(game, attempt)
    if reason == "no_spade" and redeal.reason == "no_face":
        # Both can apply to one deal, and another referee may have named the other.
        reason = redeal_reason(redeal.hands, replace(game.rules, redeal_no_spade=False)) or reason
    expect("reason", redeal.reason, reason or "no redeal")


def _verify_calls(game: Game, calls: list[int]) -> None:
    deal = game.deal
    while deal.calling:
        try:
            game.step(calls[deal.turn])
        except IllegalMoveError as error:
            raise DiscrepancyError(f"calls: seat {deal.turn} {error}") from None


def _verify_trick(game: Game, trick: TrickRecord) -> None:
    deal = game.deal
    expect("leader", trick.leader, deal.leader)
    for card in trick.cards:
        if card not in DECK:
            raise DiscrepancyError(f"seat {deal.turn} played {card[:20]!r}, which is no card")
        try:
            game.step(card)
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
