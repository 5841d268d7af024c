import itertools
from dataclasses import replace

import pytest

from callbreak_arena.authoring.check.positions import POSITIONS, PositionDeals
from callbreak_arena.rules import PRESETS, SEATS, Deal, Rules, redeal_reason
from callbreak_arena.rules.cards import deck_problem

DUTIES = itertools.product(["always", "trumping", "never"], ["trump", "trump_if_winning", "free"])


def reach(position, seat, rules):
    deals = PositionDeals(position, seat, rules)
    hands = deals.hands(1, 0)
    assert deck_problem(hands) is None
    assert redeal_reason(hands, rules) is None
    deal = Deal(hands, deals.first_dealer, rules)
    for _ in SEATS:
        deal.call(rules.max_call)
    for card in position.cards_before:
        assert deal.turn != seat or deal.legal_cards() == [card], "the bot could go another way"
        deal.play(card)
    assert deal.turn == seat
    return deal


@pytest.mark.parametrize(("must_beat", "when_void"), list(DUTIES))
def test_every_position_comes_about_by_legal_play_whatever_the_duties(must_beat, when_void):
    rules = replace(Rules(), must_beat=must_beat, when_void=when_void)
    for position, seat in itertools.product(POSITIONS, SEATS):
        assert set(reach(position, seat, rules).hands[seat]) <= set(position.hand.split())


@pytest.mark.parametrize(
    ("title", "preset", "legal"),
    [
        ("must beat", "standard", "KH"),
        ("must beat", "pagat", "KH 7H 4H"),
        ("must beat, with a ten", "standard", "TH"),
        ("must beat, with an ace", "standard", "AH"),
        ("must beat a spade", "standard", "KS"),
        ("cannot beat", "standard", "JH 7H 4H"),
        ("must trump", "standard", "JS 8S 6S 3S"),
        ("must overtrump", "standard", "QS 9S"),
        ("must top two trumps", "standard", "KS"),
        ("cannot overtrump", "standard", "7S 6S 4S 3S"),
        ("cannot overtrump", "smartbots", "7S 6S 4S 3S AC 9C 7C 5C 2C KD TD 8D 4D"),
        ("a trick already trumped", "standard", "KH 7H 2H"),
        ("neither the suit nor a spade", "standard", "AC QC 9C 8C 7C 5C 2C KD TD 8D 6D 4D"),
    ],
)
def test_a_position_is_what_its_title_says(title, preset, legal):
    (position,) = (each for each in POSITIONS if each.title == title)
    assert reach(position, 2, PRESETS[preset]).legal_cards() == legal.split()
