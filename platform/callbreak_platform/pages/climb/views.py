from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from callbreak_arena.house import PREFIX
from callbreak_platform.climb.lessons import LESSONS


def lesson_page(request: HttpRequest, name: str) -> HttpResponse:
    if (lesson := LESSONS.get(PREFIX + name)) is None:
        raise Http404
    return render(request, "climb/lesson_page.html", {"lesson": lesson})
