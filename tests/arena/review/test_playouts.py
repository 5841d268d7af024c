import itertools
import random

import numpy as np
import pytest

from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.imagining import imagine
from callbreak_arena.house.search.bits import BIT, bits
from callbreak_arena.review.guesses import guess_hands
from callbreak_arena.review.playouts import tricks_won
from callbreak_arena.rules import DECK, Rules, redeal_reason

EVERY_KIND = [
    Rules(rounds=1, must_beat=beat, when_void=void, max_extra_tricks=extra, min_call_total=0)
    for beat, void, extra in itertools.product(
        ("always", "trumping", "never"), ("trump", "trump_if_winning", "free"), (None, 1)
    )
]


def position(rules, seed):
    """A game after some random cards."""
    dice, game = random.Random(seed), Game(rules, seed)
    while game.deal.calling:
        game.step(dice.randint(1, 4))
    for _ in range(dice.randrange(40)):
        game.step(dice.choice(game.legal()))
    return game


@pytest.mark.parametrize("rules", EVERY_KIND)
def test_a_playout_ends_as_the_game_does_with_steady_in_every_seat(rules):
    for seed in range(6):
        game = position(rules, seed)
        request, legal = game.view(), game.legal()
        hands = np.array([[bits(hand)] * len(legal) for hand in game.deal.hands])
        calls = np.array([[call] * len(legal) for call in game.deal.calls])
        expected = []
        for card in legal:
            twin = game.copy()
            twin.step(card)
            while not twin.over:
                twin.step(HOUSE_BOTS["steady"].play(twin.request(), rules))
            expected.append(twin.deal.won[game.turn])
        first = np.array([BIT[card] for card in legal])
        assert tricks_won(request, rules, hands, calls, first).tolist() == expected


@pytest.mark.parametrize("rules", EVERY_KIND[::2])
def test_every_guess_is_a_deal_in_which_all_that_happened_was_legal(rules):
    for seed in range(6):
        game = position(rules, seed)
        request = game.view()
        pairs = zip(game.deal.hands, game._hands, strict=True)
        played = [[card for card in dealt if card not in held] for held, dealt in pairs]
        for guess in guess_hands(request, rules, 20, np.random.default_rng(seed)).T.tolist():
            hands = [[card for card in DECK if BIT[card] & hand] for hand in guess]
            assert imagine(request, hands, rules).hands[game.turn] == request["hand"]
            assert not redeal_reason([a + b for a, b in zip(hands, played, strict=True)], rules)


def test_with_no_clue_each_hidden_card_is_as_likely_in_one_hand_as_another():
    game = Game(Rules(redeal_no_spade=False, redeal_no_face=False), 1)
    hands = guess_hands(game.view(), game.rules, 6000, np.random.default_rng(0))
    hidden = [BIT[card] for card in DECK if card not in game.view()["hand"]]
    for seat in {0, 1, 2, 3} - {game.turn}:
        shares = [(hands[seat] & card != 0).mean() for card in hidden]
        assert shares == pytest.approx([1 / 3] * 39, abs=0.03)


def test_a_seat_that_called_high_is_guessed_to_hold_the_better_cards():
    game = Game("standard", 1)
    high, low = game.turn, (game.turn + 1) % 4
    game.step(5)
    game.step(1)
    hands = guess_hands(game.view(), game.rules, 2000, np.random.default_rng(0))
    honours = np.bitwise_count(hands & bits(card for card in DECK if card[0] in "AK")).mean(axis=1)
    assert honours[high] > honours[low] + 1
