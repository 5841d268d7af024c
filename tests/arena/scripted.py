"""Seats that a test scripts, and matches between them."""

import copy
import random

from hypothesis import strategies as st

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import Answer
from callbreak_arena.referee.match import referee_match
from callbreak_arena.rules import Rules

NAMES = ["north", "east", "south", "west"]


class ScriptedSeat:
    """Plays at random, unless `script` gives an answer. It keeps all that it is sent."""

    def __init__(self, script=lambda request: None, seed=0):
        self.script, self.rng, self.heard = script, random.Random(seed), []
        self.fault = None

    def ask(self, request, allowance_ms):
        self.tell(request)
        if scripted := self.script(request):
            return Answer(*scripted, 1.5)
        if request["type"] == "start":
            return Answer("ready", True, 1.5)
        key = "call" if request["type"] == "call" else "card"
        return Answer(key, self.rng.choice(request["legal"]), 1.5)

    def tell(self, message):
        assert self.fault is None
        self.heard.append(copy.deepcopy(message))

    def dismiss(self, fault):
        self.fault = fault


def play(seats=None, rules=None, seed="seed", deals=None):
    seats = seats or [ScriptedSeat(seed=number) for number in range(4)]
    return referee_match(seats, NAMES, rules or Rules(), Limits(), deals or SeededDeals(seed))


@st.composite
def any_rules(draw):
    max_call = draw(st.integers(1, 13))
    bonus_call = draw(st.none() | st.integers(1, max_call))
    return Rules(
        rounds=draw(st.integers(1, 3)),
        min_call=draw(st.integers(1, max_call)),
        max_call=max_call,
        must_beat=draw(st.sampled_from(["always", "trumping", "never"])),
        when_void=draw(st.sampled_from(["trump", "trump_if_winning", "free"])),
        extra_trick=draw(st.integers(-10, 10)) / 10,
        max_extra_tricks=draw(st.none() | st.integers(0, 13)),
        bonus_call=bonus_call,
        bonus_points=bonus_call and draw(st.integers(0, 200)) / 10,
        redeal_no_spade=draw(st.booleans()),
        redeal_no_face=draw(st.booleans()),
        min_call_total=draw(st.integers(0, 4 * max_call)),
        direction=draw(st.sampled_from(["clockwise", "anticlockwise"])),
    )
