"""What a fault costs: the counted totals that ratings and seasons use, in tenths."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from callbreak_arena.rules.deal import TRICKS
from callbreak_arena.rules.scoring import score
from callbreak_arena.rules.variants import Rules

FaultRule = Literal["below_table", "worst_rounds"]
# The rule of new matches, and the rule of a replay or a season's file that names none.
FAULT_RULE: FaultRule = "worst_rounds"
UNMARKED_FAULT_RULE: FaultRule = "below_table"

FAULT_PENALTY_TENTHS = 50


def possible_scores(rules: Rules) -> set[int]:
    """What a round can score, with any legal call and any number of tricks won."""
    calls = range(rules.min_call, rules.max_call + 1)
    return {score(call, won, rules) for call in calls for won in range(TRICKS + 1)}


def counted_totals(totals: Sequence[int], faulted: Collection[int] = ()) -> list[int]:
    """The rule `below_table`: a seat that faulted counts as just behind the lowest total."""
    floor = min(totals) - FAULT_PENALTY_TENTHS
    return [floor if seat in faulted else total for seat, total in enumerate(totals)]


def worst_rounds_totals(
    totals: Sequence[int], kept: Mapping[int, Sequence[int]], rules: Rules
) -> list[int]:
    """The rule `worst_rounds`, under which playing on never scores less than a fault.

    `kept` has, for each seat that faulted, its scores in the rounds before that of its fault.
    """
    counted = list(totals)
    ceilings = [
        total - FAULT_PENALTY_TENTHS for seat, total in enumerate(totals) if seat not in kept
    ]
    for seat, scores in kept.items():
        lost = (rules.rounds - len(scores)) * min(possible_scores(rules))
        counted[seat] = min([sum(scores) + lost, *ceilings])
    return counted
