"""What a new author downloads: a starter, and the command."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from callbreak_arena.authoring.starters import languages_with_starters, starter_zip
from callbreak_platform.pages.bots.authors_wheel import WHEEL_NAME, authors_wheel
from callbreak_platform.web.downloads import attachment


@require_safe
def starter(request: HttpRequest, language: str) -> HttpResponse:
    if language not in [each.key for each in languages_with_starters()]:
        raise Http404
    headers = attachment(f"{language}-starter.zip")
    return HttpResponse(starter_zip(language), "application/zip", headers=headers)


@require_safe
def wheel(request: HttpRequest) -> HttpResponse:
    return HttpResponse(authors_wheel(), "application/zip", headers=attachment(WHEEL_NAME))
