"""Filters and tags that every template has."""

from datetime import datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.timezone import localtime

from callbreak_arena.rules import points as as_points

register = template.Library()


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
