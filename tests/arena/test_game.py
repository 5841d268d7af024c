"""The Python API, held against the referee."""

import contextlib
import doctest
import pickle
import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.game import Game
from callbreak_arena.house.imagining import imagine
from callbreak_arena.replays.decisions import decisions
from callbreak_arena.rules import DECK, Deal, IllegalMoveError, Rules
from tests.arena.scripted import any_rules, play

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def advanced(moves, seed="seed"):
    game, dice = Game(Rules(min_call_total=0), seed), random.Random(moves)
    for _ in range(moves):
        game.step(dice.choice(game.legal()))
    return game


def finished(game):
    while not game.over:
        game.step(game.legal()[-1])
    return game


@settings(max_examples=25)
@given(any_rules(), st.text(max_size=3))
def test_a_game_gives_the_referees_requests_and_scores(rules, seed):
    replay, game = play(rules=rules, seed=seed), Game(rules, seed)
    for decision in decisions(replay):
        assert game.view() == decision.request | {"time_left_ms": 2000}
        assert (game.turn, game.legal()) == (decision.seat, decision.request["legal"])
        game.step(decision.answer)
    assert (game.over, game.legal()) == (True, [])
    assert game.scores == [each.scores for each in replay.rounds]
    assert (game.totals, game.places) == (replay.totals, replay.places)


@pytest.mark.parametrize(
    ("moves", "move", "cause"),
    [
        (0, 9, "must call from 1 to 8"),
        (0, "AS", "the calling is not over"),
        (4, 3, "the calling is over"),
        (5, "1X", "does not hold it"),
    ],
)
def test_an_illegal_move_is_explained_and_changes_nothing(moves, move, cause):
    game = advanced(moves)
    before = game.view()
    with pytest.raises(IllegalMoveError, match=cause):
        game.step(move)
    assert game.view() == before


def test_a_call_that_is_no_whole_number_is_refused():
    with pytest.raises(TypeError, match="integer"):
        Game().step(2.5)


def test_a_finished_match_takes_no_move_and_has_no_view():
    game = finished(Game("quick"))
    with pytest.raises(IllegalMoveError, match="the match is over"):
        game.step("AS")
    with pytest.raises(ValueError, match="The match is over"):
        game.view()


def test_an_unknown_preset_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match=r"no preset 'bridge'.*pagat"):
        Game("bridge")


@pytest.mark.parametrize("moves", [2, 30, 70])
@pytest.mark.parametrize("twin_of", [Game.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_goes_on_by_itself_to_the_same_end(moves, twin_of):
    game = advanced(moves)
    twin = finished(twin_of(game))
    assert game.view() == advanced(moves).view()
    assert finished(game).scores == twin.scores


def test_changing_a_view_does_not_change_the_game():
    game = advanced(30)
    view = game.view()
    view["history"][0]["cards"].clear()
    for value in view.values():
        if isinstance(value, list):
            value.clear()
    assert game.view() == advanced(30).view()


def test_no_card_becomes_legal_by_having_been_offered():
    deal = Deal([DECK[seat::4] for seat in range(4)], 3, Rules())
    first_hand = deal.legal_cards()
    for _ in range(4):
        deal.call(2)
    deal.legal_cards().append("KS")
    with pytest.raises(IllegalMoveError, match="does not hold it"):
        deal.play("KS")
    deal.play("AS")
    with pytest.raises(IllegalMoveError, match="does not hold it"):
        deal.play(first_hand[1])


@pytest.mark.parametrize("moves", [0, 2, 4, 23, 55])
def test_imagining_the_true_hands_gives_the_true_deal(moves):
    game = advanced(moves)
    deal = imagine(game.view(), game.deal.hands, game.rules)
    for name in ("hands", "calls", "turn", "won", "trick", "history"):
        assert getattr(deal, name) == getattr(game.deal, name)


def test_a_guess_is_refused_if_the_play_or_the_deck_rules_it_out():
    request = {"dealer": 3, "calls": [2] * 4, "history": [], "leader": 0, "trick": ["AH", "2D"]}
    left = [card for card in DECK if card not in request["trick"]]
    hands = [left[:12], left[12:24], left[24:37], left[37:]]
    with pytest.raises(IllegalMoveError, match="must follow hearts"):
        imagine(request, hands, Rules())
    with pytest.raises(ValueError, match="seat 0 has 14 cards"):
        imagine(request, hands[::-1], Rules())
    with pytest.raises(ValueError, match="there are 1 hands"):
        imagine(request, hands[:1], Rules())


def run_the_page(folder):
    with contextlib.chdir(folder):
        return doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")


def test_the_documented_examples_hold(tmp_path):
    results = run_the_page(tmp_path)
    assert results.attempted > 20
    assert results.failed == 0
