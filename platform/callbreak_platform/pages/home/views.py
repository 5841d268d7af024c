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
from callbreak_platform.pages.shortcuts import UserRequest, staff_only
from callbreak_platform.seasons import queries
from callbreak_platform.seasons.entering import entry_problem
from callbreak_platform.seasons.models import Season
from callbreak_platform.web.page_cache import revalidated, shared_part
from callbreak_platform.work.health import health_problem

MAX_CANDIDATES = 20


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
        "entry_count": season and season.playing_entries().count(),
        "takes_entries": season and not any(_hurdles(season)),
    }


def _current_season() -> Season | None:
    """One in play, or else one that takes entries, or else the last to have finished.

    Nobody can enter a season that others qualify for, so its qualifier comes first.
    """
    seasons = Season.objects.filter(part_of=None).order_by("-pk")
    waiting = seasons.filter(status__in=Season.NOT_BEGUN)[:MAX_CANDIDATES]
    return (
        seasons.filter(status__in=Season.UNDER_WAY).first()
        or min(waiting, key=_hurdles, default=None)
        or seasons.filter(status=Season.Status.FINISHED).first()
    )


def _hurdles(season: Season) -> tuple[bool, bool, bool]:
    """What keeps a newcomer out, the worst first."""
    return season.qualify_from_id is not None, bool(entry_problem(season)), season.by_invitation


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
