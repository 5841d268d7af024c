"""Writes a request as the numbers of a `Question`, which `c/question.h` describes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from callbreak_arena.engine import ALL_LEARNT, Style
from callbreak_arena.rules import DECK, SEATS, TRICKS, Card, Hands, Rules, rank, suit, tenths

Request = Mapping[str, Any]

NO_MOVE = -1
NUMBERS = {card: 16 * "DCHS".index(suit(card)) + rank(card) - 2 for card in DECK}
CARDS = {number: card for card, number in NUMBERS.items()}


def rules_numbers(rules: Rules, *, may_redeal: bool = True) -> list[int]:
    return [
        rules.min_call,
        rules.max_call,
        ("always", "trumping", "never").index(rules.must_beat),
        ("trump", "trump_if_winning", "free").index(rules.when_void),
        tenths(rules.extra_trick),
        TRICKS if rules.max_extra_tricks is None else rules.max_extra_tricks,
        rules.bonus_call or 0,
        tenths(rules.bonus_points or 0),
        int(rules.redeal_no_spade),
        int(rules.redeal_no_face),
        rules.min_call_total if may_redeal else 0,
    ]


def question(
    request: Request,
    rules: Rules,
    *,
    hands: Hands | None = None,
    seed: int = 0,
    styles: Sequence[Style] = ALL_LEARNT,
    moves: Sequence[int | Card] = (),
    may_redeal: bool = True,
) -> list[int]:
    """Only the request's own hand is known, unless `hands` gives others too."""
    dealer = request["dealer"]
    calls = [request["calls"][(dealer + 1 + place) % 4] for place in SEATS]
    played = [card for trick in request.get("history", ()) for card in trick["cards"]]
    if hands is None:
        hands = [request["hand"] if seat == request["seat"] else () for seat in SEATS]
    return [
        *rules_numbers(rules, may_redeal=may_redeal),
        dealer,
        seed % 2**31,
        *(styles[seat] for seat in SEATS),
        *_listed([call for call in calls if call], len(SEATS)),
        *_listed([*played, *request.get("trick", ())], len(DECK)),
        *(number for seat in SEATS for number in _listed(hands[seat], TRICKS)),
        *_listed(moves, TRICKS),
    ]


def _listed(moves: Iterable[int | Card], places: int) -> list[int]:
    numbers = [NUMBERS[move] if isinstance(move, str) else move for move in moves]
    if len(numbers) > places:
        raise ValueError(f"There are {len(numbers)} cards or calls, but at most {places} can be.")
    return numbers + [NO_MOVE] * (places - len(numbers))
