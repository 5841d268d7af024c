from django import template

from callbreak_platform.event.models import Event
from callbreak_platform.markup import as_html, as_words

register = template.Library()
register.filter("markdown", as_html)
register.filter("without_markdown", as_words)


@register.simple_tag(takes_context=True)
def this_event(context: template.Context) -> Event:
    """The page for an outage has no request, and no database to ask."""
    return Event.current() if context.get("request") else Event()
