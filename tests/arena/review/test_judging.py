import random

import numpy as np
import pytest

from benchmarks.review_advice import gains, mistakes
from benchmarks.review_flaws import FLAWS, STEADY, lost, play
from callbreak_arena.dealing import ListedDeals
from callbreak_arena.engine import Style
from callbreak_arena.engine.guessing import Outcomes
from callbreak_arena.game import Game
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.replays.decisions import decisions
from callbreak_arena.review import weighing
from callbreak_arena.review.judging import review_seat
from callbreak_arena.review.weighing import Position
from callbreak_arena.rules import DECK, PRESETS, Rules, score
from callbreak_arena.rules.deal import MAX_LOW_CALL_REDEALS

ONE_ROUND = Rules(rounds=1, min_call_total=0, redeal_no_spade=False, redeal_no_face=False)


def finished(game):
    while not game.over:
        game.step(game.ask(STEADY))
    return game.record()


def dealt(hands, rules=ONE_ROUND):
    """Seat 0 calls and leads first."""
    return Game(rules, deals=ListedDeals(3, [hands] * 4))


def shuffled(cards, seed):
    return random.Random(seed).sample(list(cards), len(cards))


def test_swapping_unseen_cards_leaves_a_decisions_review_unchanged():
    deck, reviews = shuffled(DECK, 1), []
    for seed in (1, 2):
        rest = shuffled(deck[13:], seed)
        game = dealt([deck[:13], rest[:13], rest[13:26], rest[26:]])
        for move in (3, 3, 3, 3, deck[0]):
            game.step(move)
        reviews.append(review_seat(finished(game), 0, 0.1).verdicts[:3])
    assert [each.trick for each in reviews[0][:2]] == [None, 1]
    assert reviews[0][:2] == reviews[1][:2]
    assert reviews[0][2] != reviews[1][2]


def test_a_review_is_the_same_whatever_came_before_and_however_long_the_bots_took():
    replay = play(STEADY, "a", ONE_ROUND)
    first = review_seat(replay, 0, 0.1)
    review_seat(play(STEADY, "b", ONE_ROUND), 1, 0.1)
    replay.rounds[0].call_ms = [50.0] * 4
    assert review_seat(replay, 0, 0.1) == first


def test_with_every_spade_each_call_is_worth_its_score_exactly():
    game = dealt([DECK[:13], DECK[13:26], DECK[26:39], DECK[39:]])
    game.step(5)
    call = review_seat(finished(game), 0, 0.1).verdicts[0]
    assert call.values == {str(n): round(n + (13 - n) / 10, 1) for n in range(1, 9)}
    assert (call.best, call.loss, call.kind, call.mistake) == (8, 2.7, "call_low", True)
    assert call.link == "#round=1&call=1&seat=0"


def test_a_call_that_forces_a_redeal_favours_nobody_unless_no_redeal_is_left():
    game = Game(Rules(rounds=1), 3, moves=[1, 1, 1])
    again = Position(game, [Style.PLAIN] * 4).weigh(5000, 0, Style.PLAIN).margin.values
    for _ in range(4 * MAX_LOW_CALL_REDEALS):
        game.step(1)
    stands = Position(game, [Style.PLAIN] * 4).weigh(5000, 0, Style.PLAIN).margin.values
    assert again["1"] == again["4"] == 0 != again["5"]
    assert stands["1"] != stands["4"]


def test_a_call_in_a_cancelled_deal_links_to_that_deal():
    game = Game(Rules(rounds=1), 3, moves=[1, 1, 1, 1])
    cancelled, played = review_seat(finished(game), 0, 0.02).verdicts[:2]
    assert f"&redeal={len(game.redeals)}&call=" in cancelled.link
    assert played.redeal is None


@pytest.mark.parametrize(("won", "is_mistake"), [(4, False), (5, True)])
def test_a_higher_call_is_advised_only_if_it_could_spare_a_slip(monkeypatch, won, is_mistake):
    def outcomes(request, rules, guesses, *, moves, **_):
        tenths = [[[score(move, won, rules) if move in (3, 4) else 0, 0, 0, 0]] for move in moves]
        scores = np.repeat(tenths, guesses, axis=1)
        return Outcomes(moves, scores, np.full(scores.shape, won))

    monkeypatch.setattr(weighing, "outcomes", outcomes)
    game = dealt([DECK[n::4] for n in range(4)])
    game.step(3)
    call = review_seat(finished(game), 0, 0.01).verdicts[0]
    assert (call.best, call.margin_loss, call.mistake) == (4, 0.9, is_mistake)


def cards_judged_by(monkeypatch, scores, seeds="a"):
    """`scores` stands in for the engine. It gives tenths by move, guess and seat."""

    def outcomes(request, rules, guesses, *, seed, moves, styles, may_redeal):
        dice = np.random.default_rng([seed, *repr(request["hand"]).encode()])
        higher = np.array([move == request["legal"][0] for move in moves])[:, None, None]
        found = scores(higher, styles[0], dice, (len(moves), guesses, 4))
        found = np.broadcast_to(found, (len(moves), guesses, 4))
        return Outcomes(moves, found, np.zeros(found.shape, int))

    monkeypatch.setattr(weighing, "outcomes", outcomes)
    reviews = [review_seat(play(STEADY, seed), 0) for seed in seeds]
    return [each for review in reviews for each in review.verdicts if each.trick]


def test_noise_does_not_pass_for_loss(monkeypatch):
    """Every choice is as good as the others here, and only looks better or worse by chance."""
    found = cards_judged_by(
        monkeypatch, lambda _, __, dice, size: dice.normal(0, 30, size), "abcde"
    )
    assert abs(sum(each.margin_loss for each in found)) / len(found) < 0.03
    assert not any(each.mistake for each in found)


def test_giving_up_a_point_to_break_a_rivals_call_is_the_better_move(monkeypatch):
    found = cards_judged_by(monkeypatch, lambda higher, *_: higher * np.array([-10, -60, 0, 0]))
    missed = {(each.loss, each.margin_loss, each.mistake) for each in found if each.margin_loss}
    assert missed == {(-1, 1, True)}


def test_a_move_that_only_strong_play_would_gain_from_is_no_mistake(monkeypatch):
    def scores(higher, style, *_):
        return higher * np.array([10 if style == Style.LEARNT else -10, 0, 0, 0])

    found = cards_judged_by(monkeypatch, scores)
    assert {(each.margin_loss, each.mistake) for each in found} == {(0, False), (1, False)}


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(min_call=13, max_call=13)])
def test_every_legal_choice_gets_a_value_under_any_rules(rules):
    replay = play(STEADY, "a", Rules(**vars(rules) | {"rounds": 1}))
    requests = [each.request for each in decisions(replay) if each.seat == 2]
    choices = [list(map(str, each["legal"])) for each in requests if len(each["legal"]) > 1]
    assert [list(each.values) for each in review_seat(replay, 2, 0.02).verdicts] == choices


def reviews_of(strategy):
    return [review_seat(play(strategy, f"review {seed}"), 0, 0.15) for seed in range(6)]


@pytest.fixture(scope="module")
def sound():
    return reviews_of(STEADY)


@pytest.mark.parametrize(("flaw", "cost"), [("one more", 7), ("random cards", 5)])
def test_a_planted_flaw_shows_in_the_right_part_at_about_its_true_cost(sound, flaw, cost):
    strategy, part = FLAWS[flaw]
    pairs = list(zip(reviews_of(strategy), sound, strict=True))
    added = {
        each: sum(lost(flawed, each) - lost(base, each) for flawed, base in pairs) / len(pairs)
        for each in ("call", "play")
    }
    assert abs(added["play" if part == "call" else "call"]) < added[part] / 2
    assert cost / 2 < added[part] < cost * 2


def test_a_chance_to_shed_a_spare_trick_is_counted_once_however_often_it_comes_back():
    review = review_seat(play(STEADY, "review 0", PRESETS["pagat"]), 0, 0.1)
    cards = [each for each in review.verdicts if each.trick]
    assert 0 < lost(review, "play") < sum(each.margin_loss for each in cards) / 2


def test_mistakes_hold_when_the_hidden_cards_are_dealt_again_and_the_bot_plays_on():
    bot = HOUSE_BOTS["simple"]
    named = list(mistakes(play(bot, "review 0")))[:6]
    held = [sum(gains(game, verdict, bot, 64)) > 0 for game, verdict in named]
    assert sum(held) >= 0.8 * len(held) >= 3
