from dataclasses import replace

import pytest

from callbreak_arena.rules import (
    PRESETS,
    Rules,
    best_card,
    counted_totals,
    duty,
    legal_cards,
    places,
    score,
)

STANDARD, PAGAT = PRESETS["standard"], PRESETS["pagat"]


@pytest.mark.parametrize(
    ("rules", "trick", "hand", "legal", "reason"),
    [
        (STANDARD, "", "2S KH", "2S KH", "leads, so may play any card"),
        (STANDARD, "9H", "KH 4H 2S", "KH", "must follow hearts and beat 9H"),
        (STANDARD, "9H KH", "8S 3S 5C", "8S 3S", "no hearts, so must trump"),
        (STANDARD, "9H KH 3S", "QS 2S 7D", "QS", "no hearts, so must trump higher than 3S"),
        (STANDARD, "9H KH 8S", "3S 5C", "3S", "no hearts, so must trump"),
        (PRESETS["smartbots"], "9H KH 8S", "3S 5C", "3S 5C", "no hearts, so may play any card"),
        (PAGAT, "9H KH 8S", "3S 5C", "3S 5C", "no hearts, so may play any card"),
        (STANDARD, "4H JH 5S", "KS KH 7H", "KH 7H", "must follow hearts"),
        (STANDARD, "9S", "KS 4S 2H", "KS", "must follow spades and beat 9S"),
        (STANDARD, "9S", "AH 2C", "AH 2C", "no spades, so may play any card"),
        (PAGAT, "9H", "KH 4H 2S", "KH 4H", "must follow hearts"),
        (PAGAT, "9S", "KS 4S", "KS 4S", "must follow spades"),
        (PAGAT, "9H 3S", "QS 2S 7D", "QS", "no hearts, so must trump higher than 3S"),
        (Rules(must_beat="never"), "9H 3S", "QS 2S 7D", "QS 2S", "no hearts, so must trump"),
        (
            replace(PAGAT, must_beat="never"),
            "9H 3S",
            "QS 2S 7D",
            "QS 2S",
            "no hearts, so must trump",
        ),
        (Rules(when_void="free"), "9H 3S", "QS 2S", "QS 2S", "no hearts, so may play any card"),
    ],
)
def test_legal_cards_and_their_reason(rules, trick, hand, legal, reason):
    assert legal_cards(hand.split(), trick.split(), rules) == legal.split()
    assert duty(hand.split(), trick.split(), rules) == reason


@pytest.mark.parametrize(
    ("trick", "best"), [("9H KH 3S QS", "QS"), ("2H AC AD 3H", "3H"), ("AH KH QH 2S", "2S")]
)
def test_the_highest_spade_wins_or_else_the_highest_of_the_suit_led(trick, best):
    assert best_card(trick.split()) == best


@pytest.mark.parametrize(
    ("rules", "call", "won", "tenths"),
    [
        (STANDARD, 2, 2, 20),
        (STANDARD, 3, 5, 32),
        (STANDARD, 4, 6, 42),
        (STANDARD, 4, 3, -40),
        (STANDARD, 4, 0, -40),
        (PAGAT, 4, 5, 40),
        (PAGAT, 4, 6, -40),
        (PAGAT, 8, 9, 130),
        (PAGAT, 8, 7, -80),
        (Rules(bonus_call=8, bonus_points=16), 8, 10, 160),
    ],
)
def test_scores(rules, call, won, tenths):
    assert score(call, won, rules) == tenths


def test_a_whole_game_adds_up_exactly():
    sheet = [
        [(3, 5), (4, 3), (2, 2), (3, 3)],
        [(2, 2), (3, 4), (4, 4), (3, 3)],
        [(4, 3), (2, 3), (3, 4), (3, 3)],
        [(3, 3), (5, 5), (1, 2), (2, 3)],
        [(2, 4), (3, 3), (3, 3), (3, 3)],
    ]
    totals = [sum(score(*row[seat], STANDARD) for row in sheet) for seat in range(4)]
    assert totals == [64, 92, 132, 141]
    assert places(totals) == [4, 3, 2, 1]


def test_equal_totals_share_the_better_place():
    assert places([90, 90, 50, 10]) == [1, 1, 3, 4]


def test_faulted_seats_share_the_place_behind_the_rest_and_count_five_below_the_lowest():
    assert places([150, 90, 50, 120], {0, 3}) == [3, 1, 2, 3]
    assert counted_totals([150, 90, 50, 120], {0, 3}) == [0, 90, 50, 0]
