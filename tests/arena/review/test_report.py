"""A report of matches in which the stand-in made some of the moves."""

import pytest

from callbreak_arena.game import Game
from callbreak_arena.house import STAND_IN
from callbreak_arena.review.judging import review_seat
from callbreak_arena.review.report import report
from callbreak_arena.review.verdicts import SeatReview, Verdict
from callbreak_arena.rules import Rules


def losing(calls, fault_cost=None):
    """A review of a five-round match, in which each of the seat's own calls lost 2 points."""
    place = {"round": 1, "redeal": None, "trick": None, "place": 1, "seat": 0}
    own = {"loss": 1.5, "counted_loss": 1.5, "error": 0, "values": {}}
    margin = {"margin_loss": 2, "counted_margin_loss": 2, "margin_error": 0, "margins": {}}
    verdict = Verdict(chose=4, best=3, kind="call_high", mistake=True, **place, **own, **margin)
    return SeatReview(0, [verdict] * calls, {"call": calls / 5, "play": 0}, fault_cost)


def test_losses_are_scaled_up_to_a_whole_match_and_faults_are_counted_apart():
    found = report(enumerate([losing(5), losing(1, 36.0), losing(0, 45.0)]))
    assert (found.loss["call"], found.margin_loss["call"], found.error["call"]) == (7.5, 10, 0)
    assert (found.margin_kinds["call_high"], found.mistakes["call_high"]) == (10, 5)
    assert (found.faults.matches, found.faults.cost, found.played["call"]) == (2, 27, 0.4)
    assert (found.played["play"], found.margin_error["play"]) == (0, None)


def test_a_crash_leaves_out_the_stand_ins_moves_and_costs_what_the_counted_total_lost():
    game = Game(Rules(rounds=2, min_call_total=0), 1)
    while not game.over:
        if (game.round, game.turn, game.trick_number) == (2, 0, None):
            game.add_fault("crash")
        game.step(game.ask(STAND_IN))
    review = review_seat(game.record(), 0, 0.01)
    assert {each.round for each in review.verdicts} == {1}
    assert (review.played["call"], 0.3 < review.played["play"] < 0.7) == (0.5, True)
    counted = min(game.scores[0][0] - 8, min(game.totals[1:]) - 5)
    assert review.fault_cost == pytest.approx(game.totals[0] - counted)
