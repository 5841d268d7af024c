"""Links that depend on the page that is shown."""

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString

register = template.Library()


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
def install_line(request: HttpRequest) -> str:
    return f"uv tool install {request.build_absolute_uri(reverse('wheel'))}"
