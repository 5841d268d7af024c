"""Adds up the reviews of many matches."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from callbreak_arena.review.verdicts import JUDGE, PARTS, Kind, SeatReview, Verdict

WORST = 10


class Mistake(NamedTuple):
    game: int
    verdict: Verdict


class Faults(NamedTuple):
    # How many of the matches had one.
    matches: int
    # What they took off the counted total, on average over all the matches.
    cost: float
    error: float | None


class Report(NamedTuple):
    """Every loss is for one whole match, on average, however much of it the stand-in played."""

    judge: int
    matches: int
    faults: Faults
    # By "call" and "play": the share of the decisions that the seat made itself.
    played: dict[str, float]
    # In the seat's own points.
    loss: dict[str, float]
    # The standard errors of those, from how much the matches differ. None with only one match.
    error: dict[str, float | None]
    kinds: dict[Kind, float]
    # The same three for the margin.
    margin_loss: dict[str, float]
    margin_error: dict[str, float | None]
    margin_kinds: dict[Kind, float]
    mistakes: dict[Kind, float]
    worst: list[Mistake]

    def plain(self) -> dict[str, Any]:
        """Ready for `json.dumps`."""
        worst = [{"game": game, **verdict.plain()} for game, verdict in self.worst]
        return self._asdict() | {"faults": self.faults._asdict(), "worst": worst}


class _Tally:
    """One figure of the verdicts, added up by kind, and by part for each match."""

    def __init__(self, figure: str) -> None:
        self._figure = figure
        self._kinds: Counter[Kind | None] = Counter()
        self._sums: dict[str, list[float]] = {part: [] for part in PARTS}
        self._played: dict[str, list[float]] = {part: [] for part in PARTS}

    def add(self, review: SeatReview) -> None:
        for part in PARTS:
            verdicts = [each for each in review.verdicts if each.part == part]
            self._sums[part].append(sum(getattr(each, self._figure) for each in verdicts))
            self._played[part].append(review.played[part])
            for each in verdicts:
                self._kinds[each.kind] += getattr(each, self._figure)

    def played(self) -> dict[str, float]:
        return {part: _mean(sum(each), len(each), 3) for part, each in self._played.items()}

    def parts(self) -> dict[str, float]:
        return {part: _mean(sum(self._sums[part]), sum(self._played[part])) for part in PARTS}

    def errors(self) -> dict[str, float | None]:
        return {part: _standard_error(self._sums[part], self._played[part]) for part in PARTS}

    def kinds(self) -> dict[Kind, float]:
        return {
            kind: _mean(self._kinds[kind], sum(self._played[part]))
            for part, (_, kinds) in PARTS.items()
            for kind in kinds
        }


def report(reviews: Iterable[tuple[int, SeatReview]]) -> Report:
    """`reviews` are all by one judge. Each comes with a number that names its match."""
    own, margin, mistakes = _Tally("counted_loss"), _Tally("counted_margin_loss"), _Tally("mistake")
    judge, costs = JUDGE, []
    worst: list[Mistake] = []
    for game, review in reviews:
        for tally in (own, margin, mistakes):
            tally.add(review)
        judge = review.judge
        costs.append(review.fault_cost)
        worst += [Mistake(game, each) for each in review.verdicts if each.mistake]
        worst = heapq.nlargest(WORST, worst, key=lambda mistake: mistake.verdict.margin_loss)
    return Report(
        judge=judge,
        matches=len(costs),
        faults=_faults(costs),
        played=own.played(),
        loss=own.parts(),
        error=own.errors(),
        kinds=own.kinds(),
        margin_loss=margin.parts(),
        margin_error=margin.errors(),
        margin_kinds=margin.kinds(),
        mistakes=mistakes.kinds(),
        worst=worst,
    )


def plain_review(review: SeatReview) -> dict[str, Any]:
    """One seat's match, as the viewer and a site's API have it."""
    found = report([(1, review)]).plain()
    keys = ("judge", "faults", "played", "loss", "kinds", "margin_loss", "margin_kinds")
    decisions = [each.plain() for each in review.verdicts]
    return {"seat": review.seat, **{key: found[key] for key in keys}, "decisions": decisions}


def _faults(costs: Sequence[float | None]) -> Faults:
    each = [cost or 0.0 for cost in costs]
    count = sum(cost is not None for cost in costs)
    return Faults(count, _mean(sum(each), len(each)), _standard_error(each, [1] * len(each)))


def _mean(total: float, matches: float, digits: int = 2) -> float:
    return round(max(0.0, total) / matches, digits) if matches else 0.0


def _standard_error(losses: Sequence[float], played: Sequence[float]) -> float | None:
    """Of the sum of the losses over the sum of the shares that were played."""
    count = sum(map(bool, played))
    if count < 2:
        return None
    rate = sum(losses) / sum(played)
    squares = sum((loss - rate * share) ** 2 for loss, share in zip(losses, played, strict=True))
    return round(math.sqrt(squares * count / (count - 1)) / sum(played), 2)
