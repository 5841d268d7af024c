import random

import pytest

from benchmarks.review_flaws import FLAWS, STEADY, in_mistakes, mistakes_that_stay, play
from callbreak_arena.dealing import ListedDeals
from callbreak_arena.game import Game
from callbreak_arena.replays.decisions import decisions
from callbreak_arena.review import judging
from callbreak_arena.review.judging import review_seat, verdicts, weigh
from callbreak_arena.review.report import report
from callbreak_arena.review.values import equal_cards
from callbreak_arena.rules import DECK, PRESETS, Rules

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
        made = verdicts(finished(game), 0)
        reviews.append([next(made), next(made), next(made)])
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
    call = review_seat(finished(game), 0, 0.1)[0]
    assert call.values == {str(n): round(n + (13 - n) / 10, 1) for n in range(1, 9)}
    assert (call.best, call.loss, call.kind, call.mistake) == (8, 2.7, "call_low", True)
    assert call.link == "#round=1&call=1&seat=0"


def test_a_call_that_forces_a_redeal_is_worth_a_new_hand_unless_no_redeal_is_left():
    game = Game(Rules(rounds=1), 3)
    for _ in range(3):
        game.step(1)
    again = weigh(game.view(), game.rules, work=0.1).values
    stands = weigh(game.view(), game.rules, may_redeal=False, work=0.1).values
    assert 1 < again["1"] == again["4"] < 3
    assert again["5"] == stands["5"]
    assert stands["1"] != stands["4"]


def test_a_call_in_a_cancelled_deal_links_to_that_deal():
    game = Game(Rules(rounds=1), 3, moves=[1, 1, 1, 1])
    cancelled, played = review_seat(finished(game), 0, 0.02)[:2]
    assert f"&redeal={len(game.redeals)}&call=" in cancelled.link
    assert played.redeal is None


def test_only_cards_with_no_rival_between_them_are_equal():
    gone = [{"cards": ["JH", "2C", "3C", "4C"]}]
    request = {"legal": ["2S", "AH", "QH", "TH", "8H"], "history": gone}
    assert equal_cards(request) == {"2S": "2S", "AH": "AH", "QH": "QH", "TH": "QH", "8H": "8H"}


def test_noise_does_not_pass_for_loss(monkeypatch):
    """Every choice is as good as the others here, and only looks better or worse by chance."""

    def noise(request, rules, size, dice):
        return {move: dice.integers(0, 7, size) for move in request["legal"]}

    monkeypatch.setattr(judging, "tricks_after_cards", noise)
    found = [each for seed in "abcde" for each in review_seat(play(STEADY, seed), 0)]
    found = [each for each in found if each.trick]
    assert abs(sum(each.loss for each in found)) / len(found) < 0.03
    assert sum(each.mistake for each in found) <= 1


def test_the_moves_of_the_stand_in_are_not_reviewed():
    game = Game(ONE_ROUND, 1)
    while game.turn != 0 or game.trick_number != 3:
        game.step(game.ask(STEADY))
    game.add_fault("crash")
    assert {each.trick for each in review_seat(finished(game), 0, 0.02)} <= {None, 1, 2}


@pytest.mark.parametrize("rules", [*PRESETS.values(), Rules(min_call=13, max_call=13)])
def test_every_legal_choice_gets_a_value_under_any_rules(rules):
    replay = play(STEADY, "a", Rules(**vars(rules) | {"rounds": 1}))
    requests = [each.request for each in decisions(replay) if each.seat == 2]
    choices = [list(map(str, each["legal"])) for each in requests if len(each["legal"]) > 1]
    assert [list(each.values) for each in review_seat(replay, 2, 0.02)] == choices


def reviews_of(strategy):
    return [review_seat(play(strategy, f"review {seed}"), 0, 0.25) for seed in range(6)]


@pytest.fixture(scope="module")
def sound():
    return reviews_of(STEADY)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flaw", "cost"), [("one more", 7.3), ("one fewer", 1.1), ("random cards", 4.1)]
)
def test_a_planted_flaw_shows_in_the_right_part_at_about_its_true_cost(sound, flaw, cost):
    strategy, part = FLAWS[flaw]
    flawed = reviews_of(strategy)
    before, after = report(enumerate(sound)).loss, report(enumerate(flawed)).loss
    added = {each: after[each] - before[each] for each in after}
    assert abs(added["play" if part == "call" else "call"]) < added[part] / 2
    assert cost / 2 < added[part] < cost * 2
    assert in_mistakes(flawed, part) - in_mistakes(sound, part) > cost / 2


def test_a_chance_to_shed_a_spare_trick_is_counted_once_however_often_it_comes_back():
    review = review_seat(play(STEADY, "review 0", PRESETS["pagat"]), 0, 0.1)
    missed = [
        [each for each in review if each.round == number and each.trick and each.mistake]
        for number in range(1, 6)
    ]
    assert max(map(len, missed)) > 2
    for first, *later in filter(None, missed):
        assert first.counted_loss == first.loss
        assert [each.counted_loss for each in later] == [0] * len(later)


@pytest.mark.slow
def test_mistakes_stay_mistakes_with_ten_times_the_work():
    replays = [play(FLAWS["random cards"][0], f"review {seed}") for seed in range(3)]
    stay = [s for each in replays for s in mistakes_that_stay(each, review_seat(each, 0))]
    assert sum(stay) >= 0.9 * len(stay) >= 9
