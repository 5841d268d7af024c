"""Starts a game on the cards that a replay records."""

from callbreak_arena.game import Game
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.rules import DECK, SEATS, Card
from callbreak_arena.rules.cards import deck_problem


def game_of(replay: Replay) -> Game:
    """The replay's match before its first move. With no limits, it has the default ones."""
    return Game(
        replay.rules,
        deals=_RecordedDeals(replay),
        limits=replay.limits or Limits(),
        fault_rule=replay.fault_rule,
    )


class _RecordedDeals:
    """Gives spare cards in place of a deal that is missing or is not one deck.

    A game deals as soon as a round ends. `verify` must first check that round's scores, and then
    it names the bad deal itself.
    """

    def __init__(self, replay: Replay) -> None:
        self.seed = replay.seed
        self.first_dealer = replay.rounds[0].dealer if replay.rounds else 0
        self._rounds = replay.rounds

    def hands(self, round_number: int, attempt: int) -> list[list[Card]]:
        if round_number <= len(self._rounds):
            record = self._rounds[round_number - 1]
            if attempt <= len(record.redeals):
                dealt = record.redeals[attempt] if attempt < len(record.redeals) else record
                if deck_problem(dealt.hands) is None:
                    return dealt.hands
        # Each of these hands has a spade and a face card, so no rules throw them in.
        return [list(DECK[seat::4]) for seat in SEATS]
