"""Scores and places. Scores are whole tenths of a point, so that totals are exact."""

from collections.abc import Collection, Sequence

from callbreak_arena.rules.variants import Rules


def tenths(points: float) -> int:
    return round(points * 10)


def points(tenths: int) -> float:
    return tenths / 10


def is_made(call: int, won: int, rules: Rules) -> bool:
    spare = won - call
    return spare >= 0 and (rules.max_extra_tricks is None or spare <= rules.max_extra_tricks)


def score(call: int, won: int, rules: Rules) -> int:
    """What a seat scores for a round, in tenths."""
    if not is_made(call, won, rules):
        return -10 * call
    if rules.bonus_call and rules.bonus_points is not None and call >= rules.bonus_call:
        return tenths(rules.bonus_points)
    return 10 * call + (won - call) * tenths(rules.extra_trick)


def places(totals: Sequence[int], faulted: Collection[int] = ()) -> list[int]:
    """Equal totals share the better place. Seats that faulted share the one behind the rest."""
    clean = [total for seat, total in enumerate(totals) if seat not in faulted]
    return [
        1 + (len(clean) if seat in faulted else sum(other > total for other in clean))
        for seat, total in enumerate(totals)
    ]
