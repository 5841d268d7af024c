"""What everyone at the table can see, card by card."""

from typing import NamedTuple

from callbreak_arena.house.strategy import Message
from callbreak_arena.rules import SEATS

from .bits import ALL, BIT, SPADES, SUIT
from .duties import Duties, Duty

# The seats that follow each leader, in order.
BEHIND = tuple(tuple((seat + step) % 4 for step in (1, 2, 3)) for seat in SEATS)


class TableState(NamedTuple):
    duties: Duties
    # The seat that heads the trick or, between tricks, leads the next.
    winner: int
    # The cards still in someone's hand.
    live: int = ALL
    won: tuple[int, ...] = (0, 0, 0, 0)
    # By seat, the suits that it has trumped and seems able to trump again.
    trumping: tuple[int, ...] = (0, 0, 0, 0)
    # The seats still to play to the trick, and the numbers of its first and best cards.
    waiting: tuple[int, ...] = ()
    led: int = 0
    top: int = 0

    @property
    def turn(self) -> int:
        return self.waiting[0] if self.waiting else self.winner

    @property
    def duty(self) -> Duty:
        return self.duties[self.led][self.top]

    @property
    def trumped(self) -> int:
        """The suits that a seat other than the one to play is likely to trump."""
        first, second, third = BEHIND[self.turn]
        return self.trumping[first] | self.trumping[second] | self.trumping[third]

    def after(self, card: int) -> "TableState":
        duties, winner, live, won, trumping, waiting, led, top = self
        seat, number = self.turn, card.bit_length()
        if not waiting:
            return TableState(
                duties, seat, live ^ card, won, trumping, BEHIND[seat], number, number
            )
        if card & self.duty[1]:
            winner, top = seat, number
        if not card & SUIT[led]:
            suits = trumping[seat] | SUIT[led] if card & SPADES else 0
            trumping = (*trumping[:seat], suits, *trumping[seat + 1 :])
        if len(waiting) == 1:
            won = (*won[:winner], won[winner] + 1, *won[winner + 1 :])
        return TableState(duties, winner, live ^ card, won, trumping, waiting[1:], led, top)


class Turn(NamedTuple):
    """A card that was played, and the table as it was just before."""

    table: TableState
    card: int


def retrace(request: Message, duties: Duties) -> tuple[list[Turn], TableState]:
    """The deal's turns so far, and the table as it is now."""
    table, turns = TableState(duties, (request["dealer"] + 1) % 4), []
    tricks = [trick["cards"] for trick in request.get("history", ())]
    for cards in (*tricks, request.get("trick", ())):
        for card in cards:
            turns.append(Turn(table, BIT[card]))
            table = table.after(BIT[card])
    return turns, table


def played_by(seat: int, turns: list[Turn]) -> int:
    return sum(card for table, card in turns if table.turn == seat)
