"""What a chat shows beside a match's link. It is the same for all, and only of a public result."""

from typing import Any

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from callbreak_platform.branding.models import Branding
from callbreak_platform.budget.costs import Cost
from callbreak_platform.budget.meter import metered
from callbreak_platform.jobs.models import Job
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.queries import MatchRow
from callbreak_platform.networks import network_of
from callbreak_platform.pages.matches.picture import HEIGHT, WIDTH, best_first, result_png
from callbreak_platform.turns import Turns
from callbreak_platform.web.downloads import finished_match

_drawings = Turns()


def preview_of(request: HttpRequest, match: MatchRow) -> dict[str, Any] | None:
    """A link that asks for no spoilers has none."""
    is_public = match.set.visibility == MatchSet.Visibility.PUBLIC
    if not is_public or match.status != Job.Status.FINISHED or "suspense" in request.GET:
        return None
    site = settings.SITE_URL or request.build_absolute_uri("/")[:-1]
    return {"site": site, "seats": best_first(match.seats), "width": WIDTH, "height": HEIGHT}


@require_safe
@cache_control(private=True, max_age=600)
def picture(request: HttpRequest, match_id: int) -> HttpResponse:
    seats = list(finished_match(AnonymousUser(), match_id).seats.select_related("bot"))
    site_name, address = Branding.current().name, network_of(get_adapter().get_client_ip(request))
    with metered(Cost.PICTURE_SECONDS, _drawings, (address,), address=address):
        return HttpResponse(result_png(site_name, match_id, seats), "image/png")
