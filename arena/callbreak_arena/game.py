"""A match that its caller moves on a step at a time, with no processes.

The referee, `verify`, `rerun` and the viewer drive it, and so do users of the Python API.
"""

import copy
import operator
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from callbreak_arena.dealing import Deals, SeededDeals, new_seed
from callbreak_arena.house.strategy import EARLIER_ROUNDS, Message, Strategy
from callbreak_arena.protocol import messages
from callbreak_arena.protocol.clock import DealClock
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.recording import PlayedRound, round_record
from callbreak_arena.protocol.replay import FORMAT, Fault, FaultKind, Redeal, Replay, SeatRecord
from callbreak_arena.rules import (
    FAULT_RULE,
    PRESETS,
    SEATS,
    Card,
    Deal,
    FaultRule,
    IllegalMoveError,
    Rules,
    places,
    points,
    redeal_reason,
)
from callbreak_arena.rules.deal import redeals_for_low_calls

# A call is a number, and a card is text such as "QS".
Move = int | Card

_DEFAULT_LIMITS = Limits()
_DEFAULT_NAMES = tuple(f"seat {seat}" for seat in SEATS)


class Game:
    """One match, with the very deals that `callbreak match` gives for these rules and this seed.

    `deal` is the round being played, all four hands included, and after the match its last round.
    `redeals` are the deals thrown in before it, and `played` the finished rounds, for reading only.
    `moves` are all the calls and cards so far, and `Game(rules, seed, moves=moves)` is the same
    match again, without its times and faults.
    """

    def __init__(
        self,
        rules: Rules | str = "standard",
        seed: str | int | None = None,
        *,
        moves: Iterable[Move] = (),
        deals: Deals | None = None,
        limits: Limits = _DEFAULT_LIMITS,
        fault_rule: FaultRule = FAULT_RULE,
    ) -> None:
        if isinstance(rules, str) and rules not in PRESETS:
            raise ValueError(f"There is no preset {rules!r}. The presets are {', '.join(PRESETS)}.")
        if deals is None:
            deals = SeededDeals(new_seed() if seed is None else str(seed))
        elif seed is not None:
            raise ValueError("Give a seed or deals, but not both.")
        self.rules = PRESETS[rules] if isinstance(rules, str) else rules
        self.seed = deals.seed
        self.limits = limits
        self.fault_rule = fault_rule
        self.over = False
        self.round = 0
        self.moves: list[Move] = []
        # These and `redeals` are tuples, so that copies of a game can share them.
        self.faults: tuple[Fault, ...] = ()
        self.total_tenths: tuple[int, ...] = (0, 0, 0, 0)
        self.played: tuple[PlayedRound, ...] = ()
        self._deals = deals
        self._start_round()
        for move in moves:
            self.step(move)

    @property
    def turn(self) -> int:
        """The seat that moves next."""
        return self.deal.turn

    @property
    def trick_number(self) -> int | None:
        """The trick being played, from 1, or None during the calls."""
        return None if self.deal.calling else len(self.deal.history) + 1

    @property
    def scores(self) -> list[list[float]]:
        """The points of each finished round, by seat."""
        return [[points(score) for score in played.scores] for played in self.played]

    @property
    def totals(self) -> list[float]:
        return [points(total) for total in self.total_tenths]

    @property
    def places(self) -> list[int]:
        return places(self.total_tenths, {fault.seat for fault in self.faults})

    def legal(self) -> list[int] | list[Card]:
        """The calls or cards that the seat whose turn it is may choose. Empty at the end."""
        deal = self.deal
        return deal.legal_calls() if deal.calling else deal.legal_cards()

    def view(self, seat: int | None = None) -> Message:
        """All that a seat may know. For the seat to move, it is the request that a bot is sent.

        Any other seat, and every seat after the match, has nothing in `legal`.
        """
        if seat is None:
            self._require_turn()
            seat = self.turn
        _require_seat(seat)
        view = messages.seat_view(self.deal, seat, self.round, self.total_tenths, self.clock)
        if history := view.get("history"):
            # The caller may change a view, where a bot has only a copy in JSON.
            history[:] = [{**trick, "cards": trick["cards"].copy()} for trick in history]
        return view

    def request(self) -> Message:
        """A quicker `view()`, for reading only: its finished tricks are the game's own."""
        deal = self.deal
        return messages.seat_view(deal, deal.turn, self.round, self.total_tenths, self.clock)

    def strategy_view(self) -> Message:
        """`view()` with the tricks of each earlier round, which a program would remember."""
        rounds = [played.deal.history for played in self.played]
        return self.view() | {EARLIER_ROUNDS: rounds}

    def round_end_message(self) -> Message:
        """What bots are told of the round that finished last."""
        deal = self.played[-1].deal
        return messages.round_end_message(deal, len(self.played), self.total_tenths)

    def end_message(self) -> Message:
        return messages.end_message(self.total_tenths, self.places)

    def ask(self, strategy: Strategy) -> Move:
        """The move that a strategy, such as a house bot, would make now."""
        choose = strategy.call if self.deal.calling else strategy.play
        return choose(self.strategy_view(), self.rules)

    def step(self, move: Move, ms: float | None = None) -> None:
        """Makes a move, and deals again when that is due. An illegal one changes nothing.

        `ms` is the time that the move took. It goes off the seat's clock and into the replay.
        """
        deal = self.deal
        if self.over:
            raise IllegalMoveError(f"moved {move!r}, but the match is over")
        if ms is not None:
            if not 0 <= ms <= 1e9:
                raise ValueError(f"ms is {ms}, but must be from 0 to 1,000,000,000")
            seat, trick_number = deal.turn, self.trick_number
        if isinstance(move, str):
            deal.play(move)
        else:
            move = operator.index(move)
            deal.call(move)
        self.moves.append(move)
        if ms is not None:
            self.clock.charge(seat, trick_number, ms)
        if deal.trick or deal.calling:
            return
        if not deal.history:
            self._end_calls()
        elif deal.over:
            self._end_round()

    def add_fault(self, kind: FaultKind, message: str = "") -> Fault:
        """Records that the seat to move failed. The caller makes its moves from here on."""
        self._require_turn()
        attempt = len(self.redeals)
        return self._add(Fault(self.turn, kind, self.round, self.trick_number, attempt, message))

    def add_start_fault(self, seat: int, kind: FaultKind, message: str = "") -> Fault:
        """Records that a seat's bot failed before the match began."""
        _require_seat(seat)
        return self._add(Fault(seat, kind, attempt=0, message=message))

    def record(self, names: Sequence[str] = _DEFAULT_NAMES) -> Replay:
        """The replay of the finished match. `names` are by seat."""
        if not self.over:
            raise ValueError("The match is not over, so it has no replay yet.")
        if len(names) != 4:
            raise ValueError(f"There are {len(names)} names, but a match has 4 seats.")
        return Replay(
            format=FORMAT,
            rules=self.rules,
            fault_rule=self.fault_rule,
            limits=self.limits,
            seed=self.seed,
            seats=[SeatRecord(name) for name in names],
            rounds=[round_record(played) for played in self.played],
            faults=list(self.faults),
            totals=self.totals,
            places=self.places,
        )

    def replay(self, names: Sequence[str] = _DEFAULT_NAMES) -> dict[str, Any]:
        """The same as `record`, ready for `json.dumps`."""
        plain: dict[str, Any] = msgspec.to_builtins(self.record(names))
        return plain

    def copy(self) -> "Game":
        """A match that goes on from here by itself, with the same deals to come."""
        twin = copy.copy(self)
        twin.deal, twin.clock, twin.moves = self.deal.copy(), self.clock.copy(), self.moves.copy()
        # Only deals from a seed are the same however many have been taken.
        if self.seed is None:
            twin._deals = copy.copy(self._deals)
        return twin

    def _require_turn(self) -> None:
        if self.over:
            raise ValueError("The match is over, so no seat has a turn.")

    def _add(self, fault: Fault) -> Fault:
        if any(earlier.seat == fault.seat for earlier in self.faults):
            raise ValueError(f"Seat {fault.seat} has a fault already, and can have only one.")
        self.faults += (fault,)
        return fault

    def _start_round(self) -> None:
        self.round += 1
        self.redeals: tuple[Redeal, ...] = ()
        self._deal()

    def _deal(self) -> None:
        while True:
            hands = self._deals.hands(self.round, len(self.redeals))
            reason = redeal_reason(hands, self.rules)
            if reason is None:
                break
            self.redeals += (Redeal(reason, hands),)
        self._hands = hands
        self.deal = Deal(hands, (self._deals.first_dealer + self.round - 1) % 4, self.rules)
        self.clock = DealClock(self.limits)

    def _end_calls(self) -> None:
        calls = self.deal.calls_made()
        earlier = [redeal.reason for redeal in self.redeals].count("low_calls")
        if redeals_for_low_calls(calls, earlier, self.rules):
            self.redeals += (Redeal("low_calls", self._hands, calls, self.clock.times(None)),)
            self._deal()

    def _end_round(self) -> None:
        scores = self.deal.scores()
        self.played += (PlayedRound(self.redeals, self._hands, self.deal, self.clock, scores),)
        self.total_tenths = tuple(map(operator.add, self.total_tenths, scores))
        self.over = self.round == self.rules.rounds
        if not self.over:
            self._start_round()


def _require_seat(seat: int) -> None:
    if seat not in SEATS:
        raise ValueError(f"There is no seat {seat!r}. The seats are 0 to 3.")
