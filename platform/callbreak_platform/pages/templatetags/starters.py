from collections.abc import Iterable

from django import template
from django.http import HttpRequest
from django.urls import reverse

from callbreak_arena.authoring.starters import languages_with_starters
from callbreak_sandbox.languages import Language

register = template.Library()


@register.simple_tag
def starter_languages() -> Iterable[Language]:
    return languages_with_starters()


@register.filter
def install_line(request: HttpRequest) -> str:
    return f"uv tool install {request.build_absolute_uri(reverse('wheel'))}"
