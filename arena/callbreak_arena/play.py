"""Plays matches and sets between bots."""

from collections.abc import Sequence
from typing import NamedTuple

from callbreak_arena.bots import Bot
from callbreak_arena.dealing import Deals, SeededDeals
from callbreak_arena.limits import Limits
from callbreak_arena.program_seat import ProgramSeat
from callbreak_arena.protocol import start_request
from callbreak_arena.referee import referee_match
from callbreak_arena.replay import Replay
from callbreak_arena.rules import SEATS, Rules
from callbreak_sandbox.running import watching


class Played(NamedTuple):
    replay: Replay
    # By seat. Each is for its bot's team alone.
    logs: list[str]


def play_match(bots: Sequence[Bot], rules: Rules, limits: Limits, seed: str) -> Played:
    """Seats the bots in this order. Raises SandboxError if the host fails: the match is void."""
    return play_deals(bots, rules, limits, SeededDeals(seed))


def play_deals(bots: Sequence[Bot], rules: Rules, limits: Limits, deals: Deals) -> Played:
    with watching() as watch:
        seats = [ProgramSeat(watch, bot, limits) for bot in bots]
        for number, seat in enumerate(seats):
            seat.start_early(start_request(number, rules, limits))
        replay = referee_match(seats, [bot.name for bot in bots], rules, limits, deals)
        return Played(replay, [seat.leave(replay) for seat in seats])


def play_set(bots: Sequence[Bot], rules: Rules, limits: Limits, seed: str) -> list[Played]:
    """Four matches on the same cards. In match k, `bots[(seat + k) % 4]` has each seat."""
    seatings = [[bots[(seat + k) % 4] for seat in SEATS] for k in SEATS]
    return [play_match(seating, rules, limits, seed) for seating in seatings]
