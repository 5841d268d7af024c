from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from callbreak_platform.branding.models import Announcement
from callbreak_platform.jobs.models import Job
from callbreak_platform.jobs.workers import live_workers
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.ladder.queries import places, rows
from callbreak_platform.matches.queries import unfinished_sets
from callbreak_platform.pages.home.showcase import showcase_match
from callbreak_platform.pages.scale import Scale
from callbreak_platform.pages.shared_parts import revalidated, shared_part
from callbreak_platform.pages.shortcuts import UserRequest, staff_only
from callbreak_platform.seasons import queries
from callbreak_platform.seasons.entering import entry_problem
from callbreak_platform.seasons.models import Season
from callbreak_platform.work.health import health_problem


@revalidated
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "showcase": shared_part(
            request, "home/showcase.html", lambda: {"showcase": showcase_match()}
        ),
        "top": shared_part(request, "ladder/rows.html", _top_of_ladder),
        "season": shared_part(request, "home/season.html", _this_season),
        "announcements": shared_part(
            request,
            "branding/latest.html",
            lambda: {"announcements": Announcement.objects.all()[:3]},
        ),
    }
    return render(request, "home/home.html", context)


def _top_of_ladder() -> dict[str, object]:
    top = rows(places(Ladder.current())[:5])
    return {"rows": top, "scale": Scale.of_ratings(top)}


def _this_season() -> dict[str, object]:
    season = _current_season()
    return {
        "season": season,
        "progress": season and queries.progress(season),
        "entry_problem": season and entry_problem(season),
    }


def _current_season() -> Season | None:
    """One in play, or else one that takes entries, or else the last to have finished."""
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
        "failed": unfinished_sets(Job.Status.FAILED).select_related("job").order_by("-pk")[:50],
    }
    return render(request, "home/organise.html", context)
