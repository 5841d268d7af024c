from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from callbreak_platform.bots.models import Bot
from callbreak_platform.likeness import queries
from callbreak_platform.likeness.actions import ask_for_comparison, change_starter
from callbreak_platform.pages.shortcuts import (
    UserRequest,
    button,
    page_of,
    posted,
    refusal_shown_on,
    staff_only,
)
from callbreak_platform.seasons.models import Season
from callbreak_platform.web.inputs import StarterCodeForm


@staff_only
def pairs(request: UserRequest, season_id: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=season_id)
    comparison = queries.comparison_of(season)
    members = ("first__bot__team__members", "second__bot__team__members")
    found = queries.pairs_of(season).defer("passages").prefetch_related(*members)
    context = {
        "season": season,
        "comparison": comparison,
        "page": page_of(request, found),
        "partly_read": Bot.objects.filter(pk__in=comparison.partly_read),
    }
    return render(request, "likeness/pairs.html", context)


@staff_only
def pair(request: UserRequest, season_id: int, bot_id: int, other_id: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=season_id)
    found = get_object_or_404(queries.pairs_of(season), first__bot=bot_id, second__bot=other_id)
    context = {"season": season, "pair": found, "sides": queries.sides_of(found)}
    return render(request, "likeness/pair.html", context)


@staff_only
@button
def again(request: UserRequest, season_id: int) -> HttpResponse:
    ask_for_comparison(get_object_or_404(Season, pk=season_id))
    return redirect("similar", season_id)


@staff_only
def starter(request: UserRequest, season_id: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=season_id).whole
    form = StarterCodeForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusal_shown_on(form):
            change_starter(request.user, season, form.cleaned_data["file"])
            messages.success(request, "The starter code is saved.")
            return redirect("season-starter", season.pk)
    return render(request, "likeness/starter.html", {"season": season, "form": form})


@staff_only
@button
def remove_starter(request: UserRequest, season_id: int) -> HttpResponse:
    change_starter(request.user, get_object_or_404(Season, pk=season_id), None)
    messages.success(request, "The starter code is removed.")
    return redirect("season-starter", season_id)
