"""What the pages of a match, a table and a bot show of reviews."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext, ngettext

from callbreak_arena.review.verdicts import JUDGE
from callbreak_platform.accounts.models import Visitor
from callbreak_platform.bots.models import Bot
from callbreak_platform.jobs.models import Job
from callbreak_platform.pages.reviews.losses import loss_rows
from callbreak_platform.reviews import queries
from callbreak_platform.reviews.models import Review
from callbreak_platform.reviews.waiting import seconds_to_wait

WORST_SHOWN = 5
VERSIONS_OFFERED = 4


class ReviewState(NamedTuple):
    has_any: bool
    is_waiting: bool
    has_failed: bool
    is_outdated: bool
    can_ask: bool
    wait: str


def review_state(reviews: Sequence[Review], own_seats: Collection[int]) -> ReviewState:
    done = {each.seat for each in reviews if each.is_waiting or each.judge == JUDGE}
    return ReviewState(
        has_any=any(each.judge for each in reviews),
        is_waiting=any(each.is_waiting for each in reviews),
        has_failed=any(each.status == Job.Status.FAILED for each in reviews),
        is_outdated=any(each.is_outdated for each in reviews),
        can_ask=bool(set(own_seats) - done),
        wait=_wait_words(seconds_to_wait(reviews)),
    )


def bot_review(visitor: Visitor, bot: Bot, number: int | None) -> dict[str, Any] | None:
    """Of the version with that number, or else of the one in play."""
    passed = list(queries.passed_versions(bot).values_list("number", flat=True))
    if not passed:
        return None
    usual = bot.active_version.number if bot.active_version else passed[0]
    chosen = number if number in passed else usual
    reports = queries.bot_reports(visitor, bot, chosen)
    waiting = [review for each in reports for review in each.waiting]
    if not reports[0].report.matches and (other := queries.newest_reviewed(visitor, bot)):
        # So that a version with no review hides none.
        is_before = reports[-1].report.matches
        reports = reports[1:] if is_before else queries.bot_reports(visitor, bot, other)
    now, before = reports[0], next((each for each in reports[1:] if each.report.matches), None)
    return {
        "chosen": chosen,
        "numbers": sorted({usual, chosen, *passed[:VERSIONS_OFFERED]}, reverse=True),
        "now": now,
        "before": before,
        "is_outdated": now.report.judge != JUDGE,
        "is_scaled": any(min(each.report.played.values()) < 1 for each in (now, before or now)),
        "waiting": len(waiting),
        "wait": _wait_words(seconds_to_wait(waiting)),
        "rows": loss_rows(now.report, before.report if before else None),
        "worst": now.report.worst[:WORST_SHOWN],
        "most": queries.REPORT_MATCHES,
    }


def _wait_words(seconds: int | None) -> str:
    if seconds is None:
        return gettext("No worker is running, so the review waits for one.")
    if seconds <= 10:
        return gettext("It should be ready in a few seconds.")
    if seconds <= 45:
        return gettext("It should be ready in less than a minute.")
    minutes = round(seconds / 60)
    return ngettext(
        "It should be ready in about %(count)d minute.",
        "It should be ready in about %(count)d minutes.",
        minutes,
    ) % {"count": minutes}
