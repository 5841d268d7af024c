import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from callbreak_arena.engine import Style
from callbreak_arena.engine.guessing import MOST_GUESSES, guess_hands, outcomes
from callbreak_arena.engine.playing import styles_shown
from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.steady import count_tricks
from callbreak_arena.rules import Rules
from tests.arena.engine.positions import after

RULES = Rules()


def test_with_nothing_to_go_on_a_card_is_as_likely_in_each_hidden_hand():
    request = after(0).view()
    guesses = guess_hands(request, RULES, 3000)
    holders = Counter((seat, c) for hands in guesses for seat in range(4) for c in hands[seat])
    shares = [times / 3000 for (seat, _), times in holders.items() if seat != request["seat"]]
    assert len(shares) == 3 * 39
    assert 0.27 < min(shares) < max(shares) < 0.4


def test_a_seat_that_called_high_is_given_better_cards():
    game = Game(RULES, "engine")
    bold, timid = game.turn, (game.turn + 1) % 4
    game.step(5)
    game.step(1)
    guesses = guess_hands(game.view(), RULES, 100)
    assert sum(count_tricks(h[bold]) - count_tricks(h[timid]) for h in guesses) / 100 > 2.5


def test_the_seats_cards_are_read_in_their_style():
    def cards_placed_right(style):
        games = [after(4 + 24, seed=seed) for seed in range(12)]
        return sum(
            len(set(hand) & set(true))
            for game in games
            for hands in guess_hands(game.view(), RULES, 40, styles=[style] * 4)
            for hand, true in zip(hands, game.deal.hands, strict=True)
        )

    assert cards_placed_right(Style.PLAIN) > cards_placed_right(Style.LEARNT)


def test_plain_play_is_told_from_strong_play():
    game = Game(Rules(), "styles")
    while not game.over:
        game.step(game.ask(HOUSE_BOTS["master" if game.turn == 2 else "steady"]))
    shown = styles_shown([played.deal.history for played in game.played], RULES)
    assert shown == [Style.PLAIN, Style.PLAIN, Style.LEARNT, Style.PLAIN]


def test_the_seed_and_the_position_decide_the_answer_on_any_thread():
    def weighed(turn, seed=0):
        return outcomes(after(turn).view(), RULES, 100, seed=seed).scores.tobytes()

    alone = [weighed(turn) for turn in range(12)]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(weighed, range(12))) == alone
    assert weighed(4, seed=1) != alone[4]


def test_a_move_ends_the_same_whichever_moves_are_weighed_beside_it():
    request = after(4).view()
    every = outcomes(request, RULES, 20)
    for move, scores in zip(every.moves, every.scores, strict=True):
        assert (outcomes(request, RULES, 20, moves=[move]).scores[0] == scores).all()


@pytest.mark.parametrize("guesses", [0, MOST_GUESSES + 1])
def test_the_guesses_are_limited(guesses):
    with pytest.raises(ValueError, match="out of range"):
        outcomes(after(50).view(), RULES, guesses)


def test_wasmtime_is_not_loaded_until_a_question_is_asked():
    program = "import sys, callbreak_arena.engine.guessing; exit('wasmtime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
