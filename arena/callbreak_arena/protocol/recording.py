"""Writes a finished round down as a replay has it."""

import copy
from typing import NamedTuple

from callbreak_arena.protocol.clock import DealClock
from callbreak_arena.protocol.replay import Redeal, RoundRecord, TrickRecord
from callbreak_arena.rules import Deal, Hands, points, sort_hand


class PlayedRound(NamedTuple):
    """A round as it ended. Most games never ask for a replay, so nothing is written until then."""

    redeals: tuple[Redeal, ...]
    hands: Hands
    deal: Deal
    clock: DealClock
    # In tenths.
    scores: list[int]


def round_record(played: PlayedRound) -> RoundRecord:
    """It shares no list with the round, so a change to a replay never reaches its game."""
    deal, clock = played.deal, played.clock
    return RoundRecord(
        dealer=deal.dealer,
        redeals=[copy.deepcopy(redeal) for redeal in played.redeals],
        hands=[sort_hand(hand) for hand in played.hands],
        calls=deal.calls_made(),
        call_ms=clock.times(None),
        tricks=[
            TrickRecord(
                trick["leader"],
                trick["cards"].copy(),
                trick["winner"],
                clock.times(number, trick["leader"]),
            )
            for number, trick in enumerate(deal.history, start=1)
        ],
        won=deal.won.copy(),
        scores=[points(score) for score in played.scores],
    )
