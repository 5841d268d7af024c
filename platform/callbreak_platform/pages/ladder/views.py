from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from callbreak_platform.bots.models import Bot
from callbreak_platform.workflows.uploads import require_own
from callbreak_platform.ladder import challenges
from callbreak_platform.ladder import queries as leaderboard
from callbreak_platform.workflows import voiding
from callbreak_platform.pages.ladder.forms import ChallengeForm
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.ladder.scheduling import start_ladder
from callbreak_platform.web.rules_fields import ConditionsForm
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.pages.shortcuts import (
    UserRequest,
    button,
    number_asked,
    page_of,
    posted,
    refusal_shown_on,
    staff_only,
)

REBUILDING = "The ratings are being worked out again without it."


def leaderboard_page(request: HttpRequest) -> HttpResponse:
    ladder = leaderboard.chosen_ladder(number_asked(request, "ladder"))
    page = page_of(request, leaderboard.places(ladder, request.GET.get("q", "")))
    rows = leaderboard.rows(list(page))
    context = {
        "ladder": ladder,
        "page": page,
        "rows": rows,
        "scale": leaderboard.scale_of(rows),
        "others": Ladder.objects.exclude(pk=ladder.pk).order_by("-pk"),
    }
    return render(request, "ladder/leaderboard.html", context)


@staff_only
def new_ladder(request: UserRequest) -> HttpResponse:
    form = ConditionsForm(posted(request), Ladder.current())
    if form.is_valid():
        with refusal_shown_on(form):
            start_ladder(**form.cleaned_data)
            messages.success(request, "A new ladder has started. Every bot is rated afresh.")
            return redirect("leaderboard")
    return render(request, "ladder/new.html", {"form": form})


@login_required
def challenge(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=bot_id)
    require_own(request.user, bot)
    form = ChallengeForm(posted(request), bot)
    if form.is_valid():
        with refusal_shown_on(form):
            version = form.cleaned_data["version"]
            return redirect(challenges.challenge(request.user, bot, form.opponents(), version))
    context = {"bot": bot, "form": form, "left": challenges.challenges_left(bot.team)}
    return render(request, "ladder/challenge.html", context)


@staff_only
@button
def void_set(request: UserRequest, set_id: int) -> HttpResponse:
    voiding.void_set(get_object_or_404(MatchSet, pk=set_id))
    messages.success(request, f"The set is voided. {REBUILDING}")
    return redirect("set", set_id)


@staff_only
@button
def void_bot(request: UserRequest, bot_id: int) -> HttpResponse:
    voiding.void_bot(get_object_or_404(Bot, pk=bot_id))
    messages.success(request, f"The bot is voided and retired. {REBUILDING}")
    return redirect("bot", bot_id)
