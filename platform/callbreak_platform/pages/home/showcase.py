"""Chooses the match that the front page plays."""

from django.contrib.auth.models import AnonymousUser

from callbreak_platform.matches.latest import latest_matches
from callbreak_platform.matches.queries import MatchRow

CANDIDATES = 32


def showcase_match() -> MatchRow | None:
    """Chosen as for a stranger, so that an organiser's screen gives no private round away."""
    recent = latest_matches(AnonymousUser(), CANDIDATES, outcome="finished")
    return max(recent, key=_appeal, default=None)


def _appeal(match: MatchRow) -> tuple[bool, bool, int]:
    """No fault, then somebody's own bot, then good play all round with a close finish."""
    totals = sorted((seat.total or 0 for seat in match.seats), reverse=True)
    return (
        not any(seat.fault for seat in match.seats),
        not all(seat.version.is_house for seat in match.seats),
        sum(totals) - 3 * (totals[0] - totals[1]),
    )
