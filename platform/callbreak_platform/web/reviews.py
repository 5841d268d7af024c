"""Reviews as the API and the viewer get them."""

from collections.abc import Sequence
from typing import Any

from callbreak_arena.review.report import seat_review
from callbreak_platform.reviews.models import Review


def plain_reviews(reviews: Sequence[Review]) -> dict[str, Any]:
    """A seat whose review is not finished has only its number and status."""
    return {"seats": [{"status": each.status, **_figures(each)} for each in reviews]}


def _figures(review: Review) -> dict[str, Any]:
    return {"seat": review.seat} if review.job else seat_review(review.seat, review.verdicts)
