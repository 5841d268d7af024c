"""The API's rate limit: for each user, and a wider one for each address that sends no token."""

from typing import Any

from allauth.account.adapter import get_adapter
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from callbreak_platform.budget import meter
from callbreak_platform.budget.costs import Cost
from callbreak_platform.networks import network_of

# These stream whole histories, so each counts as many requests.
BULK_ACTIONS = ("replays", "download")
BULK_WEIGHT = 60


class Throttle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        weight = BULK_WEIGHT if getattr(view, "action", None) in BULK_ACTIONS else 1
        person = request.user.pk
        guest = None if person else network_of(get_adapter().get_client_ip(request))
        meter.count(Cost.API_REQUEST, weight, person=person, guest=guest)
        return True
