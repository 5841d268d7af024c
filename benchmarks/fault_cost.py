"""What a bot that crashes at once counts against three house:steady, beside two weak players.

Run it with `python -m benchmarks.fault_cost`. It is seeded, so the hardware does not matter.
"""

from statistics import fmean
from typing import get_args

from msgspec.structs import replace

from callbreak_arena.dealing import SeededDeals
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.house.strategy import Message
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.messages import Answer, SeatFaultError
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.referee.match import referee_match
from callbreak_arena.referee.seats import RefereeSeat, StrategySeat
from callbreak_arena.rules import FaultRule, Rules, points

MATCHES = 400


class CrashingSeat(StrategySeat):
    def ask(self, request: Message, allowance_ms: float) -> Answer:
        raise SeatFaultError("crash", "ended at once")


def play(seat: RefereeSeat, game: int) -> Replay:
    seats: list[RefereeSeat] = [StrategySeat(HOUSE_BOTS["steady"], Rules())] * 4
    seats[game % 4] = seat
    return referee_match(seats, "ABCD", Rules(), Limits(), SeededDeals(str(game // 4)))


def main() -> None:
    bots = {
        "crashes at once": CrashingSeat(HOUSE_BOTS["steady"], Rules()),
        "house:greedy": StrategySeat(HOUSE_BOTS["greedy"], Rules()),
        "house:random": StrategySeat(HOUSE_BOTS["random"], Rules()),
    }
    print(f"Mean counted total in {MATCHES} matches")
    for name, seat in bots.items():
        replays = [play(seat, game) for game in range(MATCHES)]
        for rule in get_args(FaultRule):
            totals = (replace(each, fault_rule=rule).counted_totals() for each in replays)
            mean = fmean(points(total[game % 4]) for game, total in enumerate(totals))
            print(f"{name:16}{rule:14}{mean:+6.1f}")


if __name__ == "__main__":
    main()
