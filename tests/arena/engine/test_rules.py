"""The engine repeats the rules, so these hold it to `Game`."""

import random
import struct
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callbreak_arena.engine import Style
from callbreak_arena.engine.guessing import guess_hands, outcomes
from callbreak_arena.engine.machine import ask
from callbreak_arena.engine.playing import master_move
from callbreak_arena.engine.questions import CARDS, NO_MOVE, question
from callbreak_arena.house.imagining import imagine
from callbreak_arena.rules import DECK, SEATS, Rules, redeal_reason, score
from tests.arena.engine.positions import after, random_deal
from tests.arena.scripted import any_rules

SEEDS = st.integers(0, 999)


def look(request, rules, hands=None):
    _, answer = ask("look", question(request, rules, hands=hands), answer_bytes=92)
    turn, thrown_in, *rest = struct.unpack("<23i", answer)
    legal = [move for move in rest[8:] if move != NO_MOVE]
    return SimpleNamespace(
        turn=turn, thrown_in=bool(thrown_in), won=rest[:4], scores=rest[4:8], legal=legal
    )


@settings(max_examples=60)
@given(any_rules(), SEEDS)
def test_turns_legal_moves_tricks_and_scores_are_the_games(rules, seed):
    for game in random_deal(rules, seed):
        seen = look(game.view(), rules)
        legal = seen.legal if game.deal.calling else [CARDS[number] for number in seen.legal]
        assert (seen.turn, sorted(legal)) == (game.turn, sorted(game.legal()))
        assert seen.won == game.deal.won
    deal = game.played[0].deal
    finished = {"dealer": deal.dealer, "calls": deal.calls, "history": deal.history}
    seen = look(finished, rules, [()] * 4)
    assert (seen.won, seen.scores) == (deal.won, deal.scores())
    assert seen.thrown_in == (sum(deal.calls) < rules.min_call_total)


@settings(max_examples=20)
@given(any_rules(), SEEDS)
def test_it_throws_in_the_hands_that_the_game_does(rules, seed):
    # Left in order, the last hands have no spade. By rank, they have no face.
    ranks_first = sorted(DECK, key=lambda card: DECK.index(card) % 13)
    for cards in (DECK, ranks_first, random.Random(seed).sample(DECK, 52)):
        hands = [cards[13 * seat : 13 * seat + 13] for seat in SEATS]
        seen = look({"dealer": 0, "calls": [None] * 4}, rules, hands)
        assert seen.thrown_in == (redeal_reason(hands, rules) is not None)


@settings(max_examples=25)
@given(any_rules(), SEEDS, st.sampled_from(Style))
def test_no_guess_move_or_ending_breaks_a_rule(rules, seed, style):
    for turn, game in enumerate(random_deal(rules, seed)):
        if turn % 7 != seed % 7:
            continue
        request, styles = game.view(), [style] * 4
        for hands in guess_hands(request, rules, 2, styles=styles):
            deal = imagine(request, hands, rules)
            assert deal.hands[game.turn] == request["hand"]
            for trick in (*deal.history, {"leader": deal.leader, "cards": deal.trick}):
                for place, card in enumerate(trick["cards"]):
                    hands[(trick["leader"] + place) % 4].append(card)
            assert redeal_reason(hands, rules) is None
        assert master_move(request, rules, styles=styles, work=0.01) in game.legal()
        if not game.deal.calling:
            found = outcomes(request, rules, 2, styles=styles)
            assert (found.tricks.sum(axis=2) == 13).all()
            assert (found.tricks >= request["won"]).all()
            for tricks, scores in zip(found.tricks[:, 0], found.scores[:, 0], strict=True):
                results = zip(request["calls"], tricks.tolist(), strict=True)
                assert scores.tolist() == [score(call, won, rules) for call, won in results]


def test_the_last_trick_ends_as_it_does_in_the_game():
    game = after(4 + 51, Rules(min_call_total=0))
    found = outcomes(game.view(), game.rules, 1)
    game.step(game.legal()[0])
    assert found.scores[0, 0].tolist() == game.played[0].scores


def test_calls_that_are_thrown_in_give_nobody_a_margin():
    rules = Rules(min_call_total=32)
    request = after(3, rules).view()
    scores = outcomes(request, rules, 20, moves=[1]).scores
    assert (scores.min(axis=2) == scores.max(axis=2)).all()
    scores = outcomes(request, rules, 20, moves=[1], may_redeal=False).scores
    assert (scores.min(axis=2) < scores.max(axis=2)).any()


@pytest.mark.parametrize(
    "change",
    [
        lambda request: {"dealer": 4},
        lambda request: {"calls": [9, 9, 9, 9]},
        lambda request: {"hand": request["hand"][1:]},
        lambda request: {"hand": DECK},
        lambda request: {"trick": request["hand"][:1]},
        lambda request: {"trick": request["history"][0]["cards"][:1]},
        lambda request: {"legal": request["history"][0]["cards"]},
    ],
)
def test_a_request_that_cannot_be_is_refused(change):
    request = after(9).view()
    with pytest.raises(ValueError, match=r"No deal fits|at most 13"):
        outcomes(request | change(request), Rules(), 4)
    assert outcomes(request, Rules(), 4).moves == request["legal"]
