"""A match as one page to keep or send."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from callbreak_arena.errors import InputError
from callbreak_arena.viewer import standalone_page
from callbreak_platform.matches import results
from callbreak_platform.reviews.queries import reviews_of_match
from callbreak_platform.web.downloads import attachment, finished_match
from callbreak_platform.web.reviews import plain_reviews


@require_safe
@cache_control(private=True)
def saved_page(request: HttpRequest, match_id: int) -> HttpResponse:
    """An attachment, since the site's content security policy would stop the page's script."""
    match = finished_match(request.user, match_id)
    reviews = plain_reviews(reviews_of_match(request.user, match))["seats"]
    try:
        page = standalone_page(results.replay_of(match), reviews)
    except InputError as error:
        return render(request, "400.html", {"problem": str(error)}, status=422)
    return HttpResponse(page, headers=attachment(f"match-{match_id}.html"))
