"""Adds up the verdicts of many matches."""

import heapq
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from callbreak_arena.review.verdicts import KIND_WORDS, Kind, Verdict

WORST = 10


class Mistake(NamedTuple):
    game: int
    verdict: Verdict


class Report(NamedTuple):
    """Every figure is for one match, on average."""

    matches: int
    # By "call" and "play".
    loss: dict[str, float]
    # The standard errors of those, from how much the matches differ. None with only one match.
    error: dict[str, float | None]
    kinds: dict[Kind, float]
    mistakes: dict[Kind, float]
    worst: list[Mistake]

    def plain(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        worst = [{"game": game, **verdict.plain()} for game, verdict in self.worst]
        return self._asdict() | {"worst": worst}


def report(reviews: Iterable[tuple[int, Sequence[Verdict]]]) -> Report:
    """`reviews` has one seat's verdicts for each match, with a number that names the match."""
    parts: dict[str, list[float]] = {"call": [], "play": []}
    kinds, mistakes = dict.fromkeys(KIND_WORDS, 0.0), dict.fromkeys(KIND_WORDS, 0)
    worst: list[Mistake] = []
    for game, verdicts in reviews:
        parts["call"].append(sum(each.counted_loss for each in verdicts if each.trick is None))
        parts["play"].append(sum(each.counted_loss for each in verdicts if each.trick is not None))
        for each in verdicts:
            if each.kind:
                kinds[each.kind] += each.counted_loss
                mistakes[each.kind] += each.mistake
        worst += [Mistake(game, each) for each in verdicts if each.mistake]
        worst = heapq.nlargest(WORST, worst, key=lambda mistake: mistake.verdict.loss)
    matches = len(parts["call"])
    return Report(
        matches,
        {part: _share(sum(losses), matches) for part, losses in parts.items()},
        {part: _standard_error(losses) for part, losses in parts.items()},
        {kind: _share(loss, matches) for kind, loss in kinds.items()},
        {kind: _share(count, matches) for kind, count in mistakes.items()},
        worst,
    )


def seat_review(seat: int, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """One seat's match, as the viewer and a site's API have it."""
    found = report([(1, verdicts)])
    decisions = [each.plain() for each in verdicts]
    return {"seat": seat, "loss": found.loss, "kinds": found.kinds, "decisions": decisions}


def _share(total: float, matches: int) -> float:
    return round(max(0.0, total) / max(matches, 1), 2)


def _standard_error(losses: list[float]) -> float | None:
    count = len(losses)
    if count < 2:
        return None
    mean = sum(losses) / count
    return round(math.sqrt(sum((loss - mean) ** 2 for loss in losses) / (count - 1) / count), 2)
