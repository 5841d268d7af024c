from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from callbreak_platform.ladder import queries as leaderboard
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.jobs.workers import live_workers
from callbreak_platform.seasons import queries as showing
from callbreak_platform.seasons.models import Season
from callbreak_platform.pages.shortcuts import UserRequest, staff_only
from callbreak_platform.pages.home.showcase import showcase_match
from callbreak_platform.work.health import health_problem


def home(request: HttpRequest) -> HttpResponse:
    top = leaderboard.rows(leaderboard.places(Ladder.current())[:5])
    season = _current_season()
    context = {
        "showcase": showcase_match(),
        "top": top,
        "scale": leaderboard.scale_of(top),
        "season": season,
        "progress": season and showing.progress(season),
    }
    return render(request, "home/home.html", context)


def _current_season() -> Season | None:
    """One in play, or else one that takes entries, or else the last to have had a champion."""
    seasons = Season.objects.annotate(
        entry_count=Count("entries", filter=Q(entries__state="playing"))
    ).order_by("-pk")
    return (
        seasons.filter(status__in=Season.UNDER_WAY).first()
        or seasons.filter(status__in=Season.NOT_BEGUN).first()
        or seasons.filter(status=Season.Status.FINISHED).first()
    )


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
        "seasons": Season.objects.exclude(status__in=Season.ENDED)[:20],
        "failed": MatchSet.objects.filter(status=MatchSet.Status.FAILED).order_by("-pk")[:50],
    }
    return render(request, "home/organise.html", context)
