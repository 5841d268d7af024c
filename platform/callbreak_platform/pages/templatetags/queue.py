"""Places in the queue, for authors who are waiting."""

from django import template

from callbreak_platform.bots.models import Version
from callbreak_platform.matches.queries import place_of, trial_places

register = template.Library()
register.filter(place_of)


@register.simple_tag(takes_context=True)
def trial_place(context: template.Context, version: Version) -> int | None:
    request = context["request"]
    if not hasattr(request, "trial_places"):
        request.trial_places = trial_places()  # Once for a page of versions.
    places: dict[int, int] = request.trial_places
    return places.get(version.pk)
