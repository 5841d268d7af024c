"""Reviews as the API and the viewer get them."""

from collections.abc import Sequence
from typing import Any

from callbreak_arena.review.report import plain_review
from callbreak_platform.reviews.models import Review
from callbreak_platform.reviews.waiting import seconds_to_wait


def plain_reviews(reviews: Sequence[Review]) -> dict[str, Any]:
    """A seat that has never been judged has only its number and status."""
    seats = [{"status": each.status, **_figures(each)} for each in reviews]
    return {"seats": seats, "wait_seconds": seconds_to_wait(reviews)}


def _figures(review: Review) -> dict[str, Any]:
    return plain_review(review.result) if review.judge else {"seat": review.seat}
