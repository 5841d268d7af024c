import msgspec
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from callbreak_arena import viewer
from callbreak_platform.bots.models import Bot
from callbreak_platform.matches import secrecy
from callbreak_platform.matches.listing import (
    OUTCOMES,
    find_matches,
    recent_matches,
    rows_for,
    with_seats,
)
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import logs_of, replay_of
from callbreak_platform.seasons.control import play_again
from callbreak_platform.web.pages import (
    PAGE_SIZE,
    UserRequest,
    button,
    go_back,
    number_asked,
    staff_only,
)
from callbreak_sandbox.errors import InputError


def match_list(request: HttpRequest) -> HttpResponse:
    numbers = {name: number_asked(request, name) for name in ("bot", "team", "season", "before")}
    words = {name: request.GET.get(name, "") for name in ("kind", "outcome")}
    rows = recent_matches(request.user, PAGE_SIZE + 1, **numbers, **words)
    context = {
        "matches": rows[:PAGE_SIZE],
        "older": rows[PAGE_SIZE - 1].id if len(rows) > PAGE_SIZE else None,
        "bot": Bot.objects.filter(pk=numbers["bot"] or 0).first(),
        "kinds": MatchSet.Kind,
        "outcomes": OUTCOMES,
    }
    return render(request, "matches/list.html", context)


def match_page(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_object_or_404(with_seats(secrecy.matches_for(request.user)), pk=match_id)
    context = {
        "match": rows_for(request.user, [match])[0],
        "own_seats": secrecy.own_seats(request.user, match),
    }
    return render(request, "matches/match.html", context)


def story(request: HttpRequest, match_id: int) -> HttpResponse:
    match = secrecy.finished_match(request.user, match_id)
    try:
        return _json(viewer.story(replay_of(match)))
    except InputError as error:
        return JsonResponse({"detail": str(error)}, status=422)


@never_cache
def private_story(request: HttpRequest, match_id: int) -> HttpResponse:
    match = secrecy.finished_match(request.user, match_id)
    seats = secrecy.own_seats(request.user, match)
    if not seats:
        raise PermissionDenied("Logs are for their bots' teams and staff only.")
    logs = logs_of(match)
    return _json(viewer.private_story(replay_of(match), {seat: logs[seat] for seat in seats}))


def _json(content: object) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(content), "application/json")


def set_page(request: HttpRequest, set_id: int) -> HttpResponse:
    match_set = get_object_or_404(secrecy.sets_for(request.user), pk=set_id)
    status = secrecy.status_for(request.user, match_set)
    context = {
        "set": match_set,
        "status": status,
        "matches": rows_for(request.user, find_matches(request.user, set=set_id).reverse()),
    }
    if status == MatchSet.Status.FINISHED:
        entrants = match_set.entrants.select_related("bot", "version")
        context["entrants"] = entrants.order_by("-counted_total")
    return render(request, "matches/set.html", context)


@staff_only
@button
def retry(request: UserRequest, set_id: int) -> HttpResponse:
    play_again(request.user, get_object_or_404(MatchSet, pk=set_id))
    messages.success(request, f"Set {set_id} is queued again.")
    return go_back(request)
