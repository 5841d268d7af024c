"""Matches for the viewer's tests, played by the real referee."""

from dataclasses import replace

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import SeatFaultError
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.rules import PRESETS

NAMES = ["steady", "Everest Express", "my-first-bot", "greedy"]


class ScriptedSeat(StrategySeat):
    """A house bot that takes uneven times, keeps its requests, and can be made to fail or duck."""

    def __init__(self, bot, rules, fails_at=None, timid_calls=0):
        super().__init__(HOUSE_BOTS[bot], rules)
        self.requests = []
        self.fails_at = fails_at
        self.timid_calls = timid_calls

    def ask(self, request, allowance_ms):
        self.requests.append(request)
        if len(self.requests) - 1 == self.fails_at:
            raise SeatFaultError("crash", "exited before it answered")
        answer = super().ask(request, allowance_ms)
        if request["type"] == "call" and len(self.requests) - 1 <= self.timid_calls:
            answer = answer._replace(value=self.rules.min_call)
        return answer._replace(ms=len(self.requests) * 7.3337 % 41)


def play(seed="viewer", preset="standard", rounds=3, names=NAMES, fails=None, timid_calls=0):
    """The replay and the seats. `fails` maps a seat to the request, from 0, at which it crashes."""
    rules = replace(PRESETS[preset], rounds=rounds)
    seats = [
        ScriptedSeat(bot, rules, (fails or {}).get(seat), timid_calls)
        for seat, bot in enumerate(["steady", "simple", "steady", "greedy"])
    ]
    return referee_match(seats, names, rules, Limits(), SeededDeals(seed)), seats
