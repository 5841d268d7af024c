"""Filters and tags that every template has."""

import re
from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django import template
from django.db.models import Q, QuerySet
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString, mark_safe

from callbreak_arena.protocol.replay import FAULT_WORDS, FaultKind
from callbreak_arena.rules import Card
from callbreak_arena.rules import points as as_points
from callbreak_arena.viewer import cards_html
from callbreak_platform.accounts.models import SiteSettings, Team
from callbreak_platform.bots.models import Bot
from callbreak_platform.jobs.models import Job
from callbreak_platform.matches.queries import unfinished_sets
from callbreak_platform.pages.scale import Scale
from callbreak_platform.seasons.models import Season
from callbreak_platform.times import as_element

register = template.Library()


@register.simple_tag
def seasons_in_trouble() -> QuerySet[Season]:
    """Those held up by a set that could not be played, which organisers see on every page."""
    failed = unfinished_sets(Job.Status.FAILED)
    held_up = Q(pk__in=failed.values("fixture__round__season"))
    held_up |= Q(status=Season.Status.STARTING, entries__bot__in=failed.values("entrants__bot"))
    return Season.objects.filter(held_up).distinct()


@register.simple_tag
def signup_is_open() -> bool:
    return SiteSettings.current().registration != SiteSettings.Registration.CLOSED


@register.filter
def points(tenths: int | None) -> str:
    return "" if tenths is None else f"{as_points(tenths):.1f}"


@register.filter
def fault_words(kind: FaultKind) -> str:
    """What the bot did, such as "ran out of time"."""
    return FAULT_WORDS.get(kind, "")


@register.filter
def short(number: float) -> str:
    """With as many decimals as it needs, up to two."""
    return f"{number:.2f}".rstrip("0").rstrip(".")


@register.filter
def moment(when: datetime | None) -> SafeString | str:
    """A time in the reader's own zone, which it names."""
    return as_element(when) if when else ""


@register.filter
def split(text: str) -> list[str]:
    return text.split()


@register.filter
def breakable(name: str) -> SafeString:
    """For a narrow column, in which "house:steady" should wrap at its colon."""
    return mark_safe(re.sub("([:_])", r"\1<wbr>", escape(name)))


@register.filter
def code_spans(text: str) -> SafeString:
    """Plain text, but for `code` between backticks."""
    return mark_safe(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, label: str, name: str, *args: str) -> SafeString:
    """Marked when it leads to the page that is shown. The page for a crash has no request."""
    address = reverse(name, args=args)
    here = getattr(context.get("request"), "path", None) == address
    current = "page" if here else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', address, current, label)


@register.simple_tag(takes_context=True)
def way_back(context: template.Context) -> str:
    """The query that has sign-in lead back to this page, or to where this page would lead."""
    if (request := context.get("request")) is None:
        return ""
    at_the_door = request.path.startswith("/accounts/")
    page = request.GET.get("next") if at_the_door else request.get_full_path()
    return f"?{urlencode({'next': page})}" if page else ""


@register.filter
def own_sentence(text: str) -> str:
    """Nothing for what Django puts in a 404, which names a class."""
    return text if " " in text and not text.endswith("matches the given query.") else ""


@register.simple_tag
def chip(owner: Bot | Team) -> SafeString:
    """A coloured counter with an initial, by which to find a name again in a list."""
    letter = next((each for each in owner.name.rpartition(":")[2] if each.isalnum()), "♠")
    return format_html(
        '<span class="chip hue-{}" data-letter="{}" aria-hidden="true"></span>',
        owner.pk % 6,
        letter,
    )


@register.simple_tag
def cards(shown: Iterable[Card], legal: Collection[Card] | None = None) -> SafeString:
    return mark_safe(cards_html(shown, static("viewer/cards.svg"), legal))


@register.inclusion_tag("parts/interval.html")
def interval(scale: Scale, ends: tuple[float, float], tick: float | None = None) -> dict[str, Any]:
    return {
        "ends": ends,
        "xs": [scale.across(value) for value in (ends[0], sum(ends) / 2, ends[1])],
        "tick": None if tick is None else scale.across(tick),
        "marks": scale.marks,
    }
