import gzip
import json
import re

import pytest

from callbreak_arena.errors import InputError
from callbreak_arena.rules import DECK, rank
from callbreak_arena.viewer import STATIC_FOLDER, cards_html, story
from tests.arena.viewer.matches import play


def settlements(told_round):
    """By seat, the outcome and the trick that settled it."""
    last_turns = told_round["deals"][-1]["turns"][7::4]
    found = [
        (seat, (outcome, number))
        for number, turn in enumerate(last_turns, start=1)
        for outcome in ("made", "broken")
        for seat in turn.get(outcome, [])
    ]
    assert sorted(seat for seat, _ in found) == [0, 1, 2, 3]
    return dict(found)


def test_a_call_is_made_at_its_last_needed_trick_and_broken_once_out_of_reach():
    replay, _ = play(rounds=10)
    outcomes = set()
    for record, told in zip(replay.rounds, story(replay)["rounds"], strict=True):
        for seat, call in enumerate(record.calls):
            wins = [at for at, trick in enumerate(record.tricks, 1) if trick.winner == seat]
            losses = [at for at in range(1, 14) if at not in wins]
            made = len(wins) >= call
            expected = ("made", wins[call - 1]) if made else ("broken", losses[13 - call])
            assert settlements(told)[seat] == expected
            outcomes.add(made)
    assert outcomes == {True, False}


def test_under_pagat_a_second_spare_trick_breaks_the_call():
    replay, _ = play(preset="pagat", rounds=10)
    seen = 0
    for record, told in zip(replay.rounds, story(replay)["rounds"], strict=True):
        for seat, call in enumerate(record.calls):
            wins = [at for at, trick in enumerate(record.tricks, 1) if trick.winner == seat]
            if len(wins) >= call + 2:
                assert settlements(told)[seat] == ("broken", wins[call + 1])
                seen += 1
    assert seen


def test_a_redeal_names_the_hands_that_caused_it():
    replay, _ = play(rounds=40)
    lacks = {
        "no_spade": lambda hand: all(card[1] != "S" for card in hand),
        "no_face": lambda hand: all(rank(card) < 11 for card in hand),
        "low_calls": lambda hand: False,
    }
    reasons = set()
    for record, told in zip(replay.rounds, story(replay)["rounds"], strict=True):
        for redeal, deal in zip(record.redeals, told["deals"][:-1], strict=True):
            seats = [seat for seat in range(4) if lacks[redeal.reason](redeal.hands[seat])]
            assert deal["redeal"]["seats"] == seats
            reasons.add(redeal.reason)
    assert reasons >= {"no_spade", "no_face"}


def test_the_public_story_holds_no_request():
    assert "time_left_ms" not in json.dumps(story(play()[0]))


def test_a_replay_that_does_not_hold_is_refused_with_the_place():
    replay, _ = play()
    replay.rounds[1].tricks[6].cards[0] = "ZZ"
    with pytest.raises(InputError, match="round 2, trick 7"):
        story(replay)


def test_the_art_has_every_card_with_the_right_number_of_pips():
    art = (STATIC_FOLDER / "viewer/cards.svg").read_text()
    for card in DECK:
        (line,) = re.findall(f'<g id="card-{card}".*', art)
        colour, pips = re.findall('<path fill="(#.*?)" d="(.*?)"', line)[0]
        assert (colour == "#c81e2b") == (card[1] in "HD")
        # Two of them are the corners'.
        assert pips.count("M") - 2 == (rank(card) if rank(card) <= 10 else 1)


def test_still_cards_say_which_are_legal():
    labels = re.findall('aria-label="(.*?)"', cards_html(["KH", "TS"], "cards.svg", legal=["KH"]))
    assert labels == ["king of hearts, legal", "10 of spades, not legal"]


def test_code_and_art_are_under_150_kb_compressed():
    files = (STATIC_FOLDER / "viewer").rglob("*.*")
    assert 0 < sum(len(gzip.compress(file.read_bytes())) for file in files) < 150_000
