"""The engine's own moves, and what it makes of the other seats' play."""

import functools
import struct
from collections.abc import Iterable, Sequence

from callbreak_arena.engine import ALL_LEARNT, Style
from callbreak_arena.engine.machine import ask
from callbreak_arena.engine.questions import CARDS, Request, question
from callbreak_arena.rules import SEATS, Card, Rules, Trick


def master_move(
    request: Request, rules: Rules, *, styles: Sequence[Style] = ALL_LEARNT, work: float = 1
) -> int | Card:
    """`work` is from 0, which is the learnt policy with no search, to 100 times the usual."""
    move, _ = ask("choose", question(request, rules, styles=styles), round(100 * work))
    return move if request["type"] == "call" else CARDS[move]


def styles_shown(rounds: Iterable[Sequence[Trick]], rules: Rules) -> list[Style]:
    """By seat, the style that better explains its cards in these finished rounds."""
    evidence = [1.0] * 4
    for tricks in rounds:
        cards = tuple(card for trick in tricks for card in trick["cards"])
        odds = _odds_of_plain(tricks[0]["leader"], cards, rules)
        # Kept within bounds, since a hundred rounds could pass what a float holds.
        evidence = [min(max(evidence[seat] * odds[seat], 1e-100), 1e100) for seat in SEATS]
    return [Style.PLAIN if odds > 1 else Style.LEARNT for odds in evidence]


@functools.lru_cache(maxsize=512)
def _odds_of_plain(leader: int, cards: tuple[Card, ...], rules: Rules) -> tuple[float, ...]:
    # A round's tricks do not say what was called, so each seat is taken to have made a usual call.
    calls = [min(max(3, rules.min_call), rules.max_call)] * 4
    finished = {"dealer": (leader - 1) % 4, "calls": calls, "trick": cards}
    _, answer = ask("fit", question(finished, rules, hands=[()] * 4), answer_bytes=64)
    learnt, plain = struct.iter_unpack("<4d", answer)
    return tuple(plain[seat] / learnt[seat] for seat in SEATS)
