from django import template

from callbreak_platform.branding.models import Branding
from callbreak_platform.markup import as_html, as_words

register = template.Library()
register.filter("markdown", as_html)
register.filter("without_markdown", as_words)


@register.simple_tag(takes_context=True)
def site_branding(context: template.Context) -> Branding:
    """The page for an outage has no request, and no database to ask."""
    return Branding.current() if context.get("request") else Branding()
