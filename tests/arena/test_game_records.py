"""What a game records, shows to each seat, and is rebuilt from."""

import json
import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.dealing import ListedDeals, SeededDeals
from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Fault, decode_replay
from callbreak_arena.replays.verify import verify
from callbreak_arena.rules import SEATS, IllegalMoveError, Rules
from tests.arena.scripted import any_rules
from tests.arena.test_game import advanced, finished


@settings(max_examples=15)
@given(any_rules(), st.builds(random.Random, st.integers(0, 99)))
def test_a_replay_verifies_and_comes_again_from_the_seed_and_the_moves(rules, dice):
    game = Game(rules, "seed")
    while not game.over:
        # Low calls, so that some deals are thrown in.
        game.step(dice.choice(game.legal()[:2]))
    verify(decode_replay(json.dumps(game.replay()).encode()))
    assert Game(rules, "seed", moves=game.moves).replay() == game.replay()


def test_times_and_faults_reach_the_clock_the_places_and_the_replay():
    rules, limits = Rules(rounds=1, min_call_total=0), Limits(round_ms=100)
    game = Game(rules, "example", limits=limits, fault_rule="below_table")
    game.step(2, ms=30.0004)
    assert [game.view(seat)["time_left_ms"] for seat in SEATS] == [100, 100, 100, 70]
    game.add_fault("crash", "exited")
    replay = finished(game).record("abcd")
    verify(replay)
    assert replay.rounds[0].call_ms == [None, None, None, 30.0]
    assert replay.faults == [Fault(0, "crash", 1, None, len(replay.rounds[0].redeals), "exited")]
    assert (replay.places[0], replay.limits, replay.fault_rule) == (4, limits, "below_table")


def test_a_refused_move_is_not_recorded_or_charged():
    game = advanced(5)
    with pytest.raises(IllegalMoveError):
        game.step("1X", ms=500)
    with pytest.raises(ValueError, match="ms is -1"):
        game.step(game.legal()[0], ms=-1)
    assert (game.moves, game.view()) == (advanced(5).moves, advanced(5).view())


@pytest.mark.parametrize("moves", [0, 2, 4, 30, 56, 280])
def test_each_seat_sees_its_own_hand_and_no_other(moves):
    game = advanced(moves)
    for seat in SEATS:
        view = game.view(seat)
        assert (view["seat"], view["hand"]) == (seat, game.deal.hands[seat])
        assert view["legal"] == (game.legal() if seat == game.turn else [])
        hidden = [card for other in SEATS if other != seat for card in game.deal.hands[other]]
        assert not [card for card in hidden if f'"{card}"' in json.dumps(view)]


@pytest.mark.parametrize("twin_of", [Game.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_has_its_own_listed_deals_clock_moves_and_faults(twin_of):
    rules = Rules(rounds=2, redeal_no_spade=False, redeal_no_face=False)
    game = Game(rules, deals=ListedDeals(0, [SeededDeals("a").hands(n, 0) for n in (1, 2)]))
    twin = twin_of(game)
    twin.add_fault("timeout")
    twin.step(8, ms=5)
    finished(twin)
    assert (game.moves, game.faults, game.view()["time_left_ms"]) == ([], (), 2000)
    assert finished(game).scores == twin.scores


def test_changing_a_replay_does_not_change_the_game():
    game = finished(Game(Rules(rounds=1), "seed", moves=[1, 1, 1, 1]))
    before, (record,) = game.replay(), game.record().rounds
    for part in (record.won, record.tricks[0].cards, record.hands[0], record.redeals[0].hands[0]):
        part.clear()
    assert game.replay() == before


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Game().replay(), "not over"),
        (lambda: finished(Game("quick")).replay(["a"]), "1 names"),
        (lambda: finished(Game("quick")).add_fault("crash"), "The match is over"),
        (lambda: Game().view(-1), "no seat -1"),
        (lambda: Game(seed=1, deals=SeededDeals("2")), "not both"),
        (lambda: [game.add_fault("crash") for game in [Game()] * 2], "a fault already"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(mistake, cause):
    with pytest.raises(ValueError, match=cause):
        mistake()
