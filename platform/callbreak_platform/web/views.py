from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from callbreak_platform.ladder import leaderboard
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.listing import recent_matches
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.workers import live_workers
from callbreak_platform.web.pages import UserRequest, staff_only
from callbreak_platform.work.health import health_problem


def home(request: HttpRequest) -> HttpResponse:
    context = {
        "top": leaderboard.rows(leaderboard.places(Ladder.current())[:5]),
        "matches": recent_matches(request.user, 5, outcome="finished"),
    }
    return render(request, "web/home.html", context)


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    problem = health_problem()
    return HttpResponse(problem or "ok\n", "text/plain", status=503 if problem else 200)


@staff_only
def organise(request: UserRequest) -> HttpResponse:
    context = {
        "ladder": Ladder.current(),
        "problem": health_problem(),
        "workers": live_workers(),
        "failed": MatchSet.objects.filter(status=MatchSet.Status.FAILED).order_by("-pk")[:50],
    }
    return render(request, "web/organise.html", context)
