"""Plays a deal to its end by rules of thumb. Most of the champion's time is spent here."""

from collections.abc import Sequence

from callbreak_arena.rules import TRICKS, Rules

from .bits import SPADES, SUIT, cheapest, highest, lowest
from .leads import eager_lead, patient_lead
from .table import BEHIND, TableState


def tricks_wanted(call: int, rules: Rules) -> int:
    """The tricks after which a seat does best to lose the rest."""
    if rules.extra_trick < 0:
        return call
    if rules.max_extra_tricks is None:
        return TRICKS
    return min(call + max(rules.max_extra_tricks - 1, 0), TRICKS)


def play_out(  # noqa: C901
    table: TableState, hands: list[int], patient: Sequence[bool], wanted: Sequence[int]
) -> list[int]:
    """The tricks that each seat ends with. Uses up `hands`.

    It does the work of `TableState.after` on local variables and in one function, which is several
    times as fast. `cards & cards - 1` asks whether there are two or more, and `cards & -cards` is
    the lowest.
    """
    duties, winner, live, won_so_far, trumping_so_far, waiting, led, top = table
    won, trumping = list(won_so_far), list(trumping_so_far)
    while live:
        if not waiting:
            first, second, third = waiting = BEHIND[winner]
            card = hand = hands[winner]
            if won[winner] >= wanted[winner]:
                card = cheapest(hand)
            elif hand & hand - 1:
                trumped = trumping[first] | trumping[second] | trumping[third]
                lead = patient_lead if patient[winner] else eager_lead
                card = lead(hand, live ^ hand, trumped)
            hands[winner] = hand ^ card
            live ^= card
            led = top = card.bit_length()
        suit, by_top, last = SUIT[led], duties[led], waiting[-1]
        demands, beating = by_top[top]
        for seat in waiting:
            hand = hands[seat]
            for forcing, allowed in demands:  # noqa: B007
                if hand & forcing:
                    break
            card = legal = hand & allowed
            if legal & legal - 1:
                heading = legal & beating
                if won[seat] >= wanted[seat]:
                    card = highest(legal ^ heading) or cheapest(legal)
                elif not heading:
                    card = legal & -legal if legal & suit else cheapest(legal)
                elif seat == last:
                    card = heading & -heading
                else:
                    # The next seat and the last are all who are still to play.
                    after = (seat + 1) % 4
                    unknown = hands[after] | hands[last] if patient[seat] else live ^ hand
                    card = _head(heading, suit, unknown, trumping[after] | trumping[last])
            hands[seat] = hand ^ card
            live ^= card
            if card & beating:
                winner = seat
                demands, beating = by_top[card.bit_length()]
            if not card & suit:
                trumping[seat] = trumping[seat] | suit if card & SPADES else 0
        won[winner] += 1
        waiting = ()
    return won


def _head(heading: int, suit: int, feared: int, trumped: int) -> int:
    """The lowest card that should hold the trick against the feared cards, or else the lowest.

    An eager player fears every card that it has not seen. A patient one is given the benefit of
    guessing right, and fears only those that the seats behind it hold.
    """
    overtaken = suit != SPADES and feared & SPADES and (trumped & suit or not feared & suit)
    if heading & suit:
        threat = 0 if overtaken else feared & suit
    else:
        threat = feared & SPADES if overtaken else 0
    if threat and heading > threat:
        heading &= -highest(threat)
    return lowest(heading)
