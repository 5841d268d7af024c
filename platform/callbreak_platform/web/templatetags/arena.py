"""Filters and tags that every template has."""

from datetime import datetime

from django import template
from django.db.models import Q, QuerySet
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timezone import localtime

from callbreak_arena.rules import points as as_points
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Season

register = template.Library()


@register.simple_tag
def seasons_in_trouble() -> QuerySet[Season]:
    """Those held up by a set that could not be played, which organisers see on every page."""
    failed = MatchSet.objects.filter(status=MatchSet.Status.FAILED)
    held_up = Q(pk__in=failed.values("fixture__round__season"))
    held_up |= Q(status=Season.Status.STARTING, entries__bot__in=failed.values("entrants__bot"))
    return Season.objects.filter(held_up).distinct()


@register.filter
def points(tenths: int | None) -> str:
    return "" if tenths is None else f"{as_points(tenths):.1f}"


@register.filter
def moment(when: datetime | None) -> SafeString | str:
    """A time in the reader's own zone, which it names."""
    if when is None:
        return ""
    local = localtime(when)
    return format_html(
        '<time datetime="{}">{}</time>', when.isoformat(), f"{local.day} {local:%b %Y, %H:%M %Z}"
    )
