"""The buttons that ask for a review."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from callbreak_arena.errors import InputError
from callbreak_platform.bots.models import Bot
from callbreak_platform.budget.errors import LimitError
from callbreak_platform.pages.shortcuts import UserRequest, button
from callbreak_platform.reviews import actions
from callbreak_platform.tables.queries import seats_of
from callbreak_platform.web.downloads import finished_match
from callbreak_platform.web.tables import player_of


@button
def review_match(request: UserRequest, match_id: int) -> HttpResponse:
    match = finished_match(request.user, match_id)
    actions.review_match(player_of(request), match)
    return redirect(match)


@button
def review_bot(request: UserRequest, bot_id: int) -> HttpResponse:
    bot = get_object_or_404(Bot, pk=bot_id)
    actions.review_bot(player_of(request), bot)
    return redirect(f"{bot.get_absolute_url()}#review")


def review_table(request: HttpRequest, table_id: int) -> HttpResponse:
    """A guest can press it too."""
    player = player_of(request)
    sitter = seats_of(player).filter(table=table_id).first()
    if sitter is None or request.method != "POST":
        return redirect("play")
    try:
        actions.review_table(player, sitter)
    except LimitError:
        raise  # It has a status and a page of its own.
    except InputError as error:
        messages.error(request, str(error))
        return redirect("play")
    return redirect(sitter.table.replay_url)
