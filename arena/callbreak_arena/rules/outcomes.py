"""A call is made or broken once the tricks that are left cannot change it."""

from collections.abc import Iterator, Sequence

from callbreak_arena.rules.deal import SEATS, TRICKS
from callbreak_arena.rules.scoring import is_made
from callbreak_arena.rules.variants import Rules


def settled_calls(
    calls: Sequence[int], winners: Sequence[int], rules: Rules
) -> Iterator[dict[str, list[int]]]:
    """For each trick, the seats whose calls it settled, such as {"made": [0], "broken": [2]}."""
    won, unsettled = [0] * 4, list(SEATS)
    for played, winner in enumerate(winners, start=1):
        won[winner] += 1
        settled: dict[str, list[int]] = {}
        for seat in unsettled.copy():
            possible = range(won[seat], won[seat] + TRICKS - played + 1)
            endings = {is_made(calls[seat], tricks, rules) for tricks in possible}
            if len(endings) == 1:
                settled.setdefault("made" if True in endings else "broken", []).append(seat)
                unsettled.remove(seat)
        yield settled
