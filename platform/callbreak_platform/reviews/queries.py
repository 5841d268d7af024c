"""Which reviews a reader may have, and a bot's report."""

from typing import NamedTuple

from django.db.models import QuerySet

from callbreak_arena.review.report import Report, report
from callbreak_platform.accounts.models import Visitor
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.matches.models import Match, Seat
from callbreak_platform.matches.secrecy import Projected, own_seats, shown_to
from callbreak_platform.reviews.models import Review

REPORT_MATCHES = 20


class VersionReport(NamedTuple):
    """In `report.worst`, a game is the id of its match."""

    version: Version
    report: Report
    waiting: int


def _out(visitor: Visitor) -> QuerySet[Review]:
    """Even an organiser gets none of a match whose results are held back."""
    reviews = Review.objects.filter(shown_to(Projected(visitor), "match__set__"))
    return reviews.select_related("job").defer("job__progress")


def reviews_of_match(visitor: Visitor, match: Match) -> list[Review]:
    """Those of the visitor's own seats."""
    seats = own_seats(visitor, match)
    return list(_out(visitor).filter(match=match, seat__in=seats).order_by("seat")) if seats else []


def reviews_of_table(table_id: int) -> list[Review]:
    return list(Review.objects.filter(table=table_id).select_related("job").order_by("seat"))


def compared_versions(bot: Bot) -> list[Version]:
    """The newest that has passed its trial, and the one that was on the ladder before it.

    A held version has few matches, so it is the older one only if all the others are held too.
    """
    passed = bot.versions.filter(status=Version.Status.PASSED)
    newest = passed.first()
    if newest is None:
        return []
    return [newest, *passed.exclude(pk=newest.pk).order_by("held", "-number")[:1]]


def latest_seats(visitor: Visitor, version: Version) -> list[Seat]:
    seats = Seat.objects.filter(bot=version.bot_id, version=version)
    out = seats.filter(shown_to(Projected(visitor), "match__set__"))
    return list(out.order_by("-match_id")[:REPORT_MATCHES])


def bot_reports(visitor: Visitor, bot: Bot) -> list[VersionReport]:
    """For each of `compared_versions`. The caller has checked that the visitor is an insider."""
    found = []
    for version in compared_versions(bot):
        reviews = _out(visitor).filter(version=version).order_by("-match_id")
        done = reviews.filter(job=None)[:REPORT_MATCHES]
        waiting = sum(each.is_waiting for each in reviews.exclude(job=None))
        summed = report((each.match_id or 0, each.verdicts) for each in done)
        found.append(VersionReport(version, summed, waiting))
    return found
