from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from callbreak_platform.accounts.models import is_insider
from callbreak_platform.bots import trials, uploads
from callbreak_platform.bots.forms import NewBotForm, NewVersionForm
from callbreak_platform.bots.listing import find_bots, with_newest_version
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.ladder.record import bot_record
from callbreak_platform.matches.listing import recent_matches, versions_with_trials
from callbreak_platform.matches.workers import site_abilities
from callbreak_platform.web.pages import UserRequest, button, page_of, posted, refusal_shown_on


def bot_list(request: HttpRequest) -> HttpResponse:
    bots = find_bots(request.GET.get("q", ""), request.GET.get("status", ""))
    context = {"page": page_of(request, bots), "statuses": Bot.Status}
    return render(request, "bots/list.html", context)


def bot_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(Bot.objects.select_related("team", "active_version"), pk=bot_id)
    context = {
        "bot": bot,
        "insider": is_insider(request.user, bot.team_id),
        "own": getattr(request.user, "team_id", None) == bot.team_id,
        "record": bot_record(bot, Ladder.current()),
        "matches": recent_matches(request.user, 12, bot=bot.pk),
    }
    if context["insider"]:
        context["versions"] = page_of(request, versions_with_trials(bot))
    return render(request, "bots/bot.html", context)


@login_required
def my_bots(request: UserRequest) -> HttpResponse:
    form = NewBotForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusal_shown_on(form):
            name, file = form.cleaned_data["name"], form.cleaned_data["file"]
            return redirect(uploads.create_bot(request.user, name, file))
    context = {
        "form": form,
        "bots": with_newest_version(request.user.team.bots.order_by("-pk")),
        "abilities": site_abilities(),
        "ladder": Ladder.current(),
    }
    return render(request, "bots/mine.html", context)


@login_required
def new_version(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=bot_id)
    uploads.require_own(request.user, bot)
    form = NewVersionForm(posted(request), request.FILES or None)
    if form.is_valid():
        with refusal_shown_on(form):
            uploads.upload_version(request.user, bot, **form.cleaned_data)
            return redirect(bot)
    context = {"bot": bot, "form": form, "abilities": site_abilities(), "ladder": Ladder.current()}
    return render(request, "bots/new_version.html", context)


@button
def activate(request: UserRequest, bot_id: int, number: int) -> HttpResponse:
    version = get_object_or_404(Version, bot=bot_id, number=number)
    copy = uploads.activate_version(request.user, version)
    messages.success(request, f"Version {number} is entered again, as version {copy.number}.")
    return redirect(version.bot)


@button
def retire(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=bot_id)
    uploads.require_own(request.user, bot)
    trials.retire(bot)
    return redirect(bot)
