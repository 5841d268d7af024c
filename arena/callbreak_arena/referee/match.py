"""Runs one match between four seats, and writes down all that happens."""

from collections.abc import Sequence

from callbreak_arena.dealing import Deals
from callbreak_arena.house import STAND_IN
from callbreak_arena.protocol import messages as protocol
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import DealClock
from callbreak_arena.protocol.replay import (
    FORMAT,
    Fault,
    Redeal,
    Replay,
    RoundRecord,
    SeatRecord,
    TrickRecord,
)
from callbreak_arena.referee.seats import Seat, SeatFaultError, StrategySeat
from callbreak_arena.rules import (
    FAULT_RULE,
    SEATS,
    Deal,
    FaultRule,
    IllegalMoveError,
    Rules,
    places,
    points,
    redeal_reason,
)
from callbreak_arena.rules.deal import redeals_for_low_calls


def referee_match(
    seats: Sequence[Seat],
    names: Sequence[str],
    rules: Rules,
    limits: Limits,
    deals: Deals,
    *,
    fault_rule: FaultRule = FAULT_RULE,
) -> Replay:
    return _Referee(seats, rules, limits, deals).run(names, fault_rule)


class _Referee:
    def __init__(self, seats: Sequence[Seat], rules: Rules, limits: Limits, deals: Deals) -> None:
        self.seats = list(seats)
        self.rules = rules
        self.limits = limits
        self.deals = deals
        self.faults: list[Fault] = []
        self.totals = [0] * 4
        self.round_number = 0
        self.redeals: list[Redeal] = []

    def run(self, names: Sequence[str], fault_rule: FaultRule) -> Replay:
        for seat in SEATS:
            self._greet(seat)
        rounds = [self._play_round() for _ in range(self.rules.rounds)]
        final_places = places(self.totals, {fault.seat for fault in self.faults})
        for occupant in self.seats:
            occupant.tell(protocol.end_message(self.totals, final_places))
        return Replay(
            format=FORMAT,
            rules=self.rules,
            fault_rule=fault_rule,
            limits=self.limits,
            seed=self.deals.seed,
            seats=[SeatRecord(name) for name in names],
            rounds=rounds,
            faults=self.faults,
            totals=[points(total) for total in self.totals],
            places=final_places,
        )

    def _greet(self, seat: int) -> None:
        request = protocol.start_request(seat, self.rules, self.limits)
        try:
            protocol.check_ready(self.seats[seat].ask(request, self.limits.startup_ms))
        except SeatFaultError as error:
            self._seat_stand_in(Fault(seat, error.kind, attempt=0, message=str(error)))

    def _play_round(self) -> RoundRecord:
        self.round_number += 1
        self.redeals = []
        deal, clock, call_ms = self._deal_until_calls_stand()
        hands = [hand.copy() for hand in deal.hands]
        tricks = []
        while not deal.over:
            ms: list[float | None] = [self._take_turn(deal, clock) for _ in SEATS]
            tricks.append(TrickRecord(**deal.history[-1], ms=ms))
        scores = deal.scores()
        self.totals = [total + score for total, score in zip(self.totals, scores, strict=True)]
        message = protocol.round_end_message(deal, self.round_number, self.totals)
        for occupant in self.seats:
            occupant.tell(message)
        return RoundRecord(
            dealer=deal.dealer,
            redeals=self.redeals,
            hands=hands,
            calls=deal.calls_made(),
            call_ms=call_ms,
            tricks=tricks,
            won=deal.won,
            scores=[points(score) for score in scores],
        )

    def _deal_until_calls_stand(self) -> tuple[Deal, DealClock, list[float | None]]:
        dealer = (self.deals.first_dealer + self.round_number - 1) % 4
        while True:
            hands = self.deals.hands(self.round_number, len(self.redeals))
            if reason := redeal_reason(hands, self.rules):
                self.redeals.append(Redeal(reason, hands))
                continue
            deal, clock = Deal(hands, dealer, self.rules), DealClock(self.limits)
            call_ms: list[float | None] = [None] * 4
            while deal.calling:
                seat = deal.turn
                call_ms[seat] = self._take_turn(deal, clock)
            earlier = sum(redeal.reason == "low_calls" for redeal in self.redeals)
            if not redeals_for_low_calls(deal.calls_made(), earlier, self.rules):
                return deal, clock, call_ms
            self.redeals.append(Redeal("low_calls", hands, deal.calls_made(), call_ms))

    def _take_turn(self, deal: Deal, clock: DealClock) -> float:
        """Has the seat whose turn it is call or play, and returns the milliseconds that it took."""
        try:
            return self._ask_for_move(deal, clock)
        except SeatFaultError as error:
            trick = None if deal.calling else len(deal.history) + 1
            self._seat_stand_in(
                Fault(
                    deal.turn, error.kind, self.round_number, trick, len(self.redeals), str(error)
                )
            )
            return self._ask_for_move(deal, clock)

    def _ask_for_move(self, deal: Deal, clock: DealClock) -> float:
        seat = deal.turn
        request = protocol.turn_request(deal, self.round_number, self.totals, clock)
        answer = self.seats[seat].ask(request, clock.left_ms(seat))
        try:
            if deal.calling:
                deal.call(protocol.called_number(answer))
            else:
                deal.play(protocol.played_card(answer))
        except IllegalMoveError as error:
            raise SeatFaultError("illegal", str(error)) from error
        return clock.charge(seat, answer.ms)

    def _seat_stand_in(self, fault: Fault) -> None:
        self.faults.append(fault)
        self.seats[fault.seat].dismiss(fault)
        self.seats[fault.seat] = StrategySeat(STAND_IN, self.rules)
