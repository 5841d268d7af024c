"""What the pages of a match, a table and a bot show of reviews."""

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from callbreak_arena.review.report import Report
from callbreak_arena.review.verdicts import KIND_WORDS, PARTS
from callbreak_platform.accounts.models import Visitor
from callbreak_platform.bots.models import Bot
from callbreak_platform.jobs.models import Job
from callbreak_platform.reviews.models import Review
from callbreak_platform.reviews.queries import REPORT_MATCHES, bot_reports

WORST_SHOWN = 5
# A change of fewer standard errors than this may be luck.
CLEAR_ERRORS = 2


class ReviewState(NamedTuple):
    has_any: bool
    is_waiting: bool
    has_failed: bool
    can_ask: bool


class LossRow(NamedTuple):
    title: str
    is_total: bool
    now: float
    before: float | None
    is_clear: bool = False

    @property
    def change(self) -> str:
        return (
            ""
            if self.before is None
            else f"{self.now - self.before:+z.1f}".replace("-", "\N{MINUS SIGN}")
        )


def review_state(reviews: Sequence[Review], own_seats: Collection[int]) -> ReviewState:
    asked = {each.seat for each in reviews if each.status != Job.Status.FAILED}
    return ReviewState(
        has_any=any(each.job is None for each in reviews),
        is_waiting=any(each.is_waiting for each in reviews),
        has_failed=len(asked) < len(reviews),
        can_ask=bool(set(own_seats) - asked),
    )


def bot_review(visitor: Visitor, bot: Bot) -> dict[str, Any] | None:
    reports = bot_reports(visitor, bot)
    if not reports:
        return None
    now = reports[0]
    before = next((each for each in reports[1:] if each.report.matches), None)
    return {
        "now": now,
        "before": before,
        "waiting": sum(each.waiting for each in reports),
        "rows": _rows(now.report, before.report if before else None),
        "worst": now.report.worst[:WORST_SHOWN],
        "most": REPORT_MATCHES,
    }


def _rows(now: Report, before: Report | None) -> list[LossRow]:
    rows = []
    for part, (title, kinds) in PARTS.items():
        earlier = before.loss[part] if before else None
        rows.append(LossRow(title, True, now.loss[part], earlier, _is_clear(now, before, part)))
        for kind in kinds:
            earlier = before.kinds[kind] if before else None
            rows.append(LossRow(KIND_WORDS[kind], False, now.kinds[kind], earlier))
    return rows


def _is_clear(now: Report, before: Report | None, part: str) -> bool:
    if before is None or (one := now.error[part]) is None or (other := before.error[part]) is None:
        return False
    return abs(now.loss[part] - before.loss[part]) > CLEAR_ERRORS * math.hypot(one, other)
