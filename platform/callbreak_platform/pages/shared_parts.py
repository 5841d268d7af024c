"""The costly public parts of a page, made once a second for all readers who are signed in."""

import hashlib
import threading
import time
import uuid
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import get_current_timezone_name
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page

FRESH_SECONDS = 1
MAX_PARTS = 50
MAX_PART_LENGTH = 500_000
SCOPE_KEY = "callbreak.shared_parts"


class SharedParts:
    """One for each web process, which hands it to the views with each request."""

    def __init__(self) -> None:
        self._parts = LocMemCache(uuid.uuid4().hex, {"OPTIONS": {"MAX_ENTRIES": MAX_PARTS}})
        # A fixed number, which the parts share by their keys.
        self._locks = [threading.Lock() for _ in range(64)]

    def get(self, name: str, make: Callable[[], str]) -> str:
        """Of all who ask at once, one makes it and the others wait for that."""
        asked_at, key = time.monotonic(), hashlib.sha256(name.encode()).hexdigest()
        with self._locks[int(key, 16) % len(self._locks)]:
            kept: tuple[float, str] | None = self._parts.get(key)
            if kept is None or kept[0] < asked_at - FRESH_SECONDS:
                kept = time.monotonic(), make()
                if len(kept[1]) <= MAX_PART_LENGTH:
                    self._parts.set(key, kept)
            return kept[1]


def revalidated(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The browser asks each time, and is answered 304 if its own copy is still right."""
    return conditional_page(cache_control(private=True, no_cache=True)(view))


def shared_part(
    request: HttpRequest, template: str, context: Callable[[], dict[str, Any]], mark: str = ""
) -> SafeString:
    """The template gets no user, token or messages. The reader's own rows are marked afterwards.

    Organisers get a new one, so that they see at once what they have done.
    """

    def make() -> str:
        bare = HttpRequest()
        bare.path, bare.GET = request.path, request.GET
        return render_to_string(template, context(), bare)

    parts: SharedParts | None = getattr(request, "scope", {}).get(SCOPE_KEY)
    name = repr([template, request.get_full_path(), get_current_timezone_name(), mark])
    html = parts.get(name, make) if parts and not request.user.is_staff else make()
    end_of_class = f'" data-team="{getattr(request.user, "team_id", "")}">'
    return mark_safe(html.replace(end_of_class, f" own{end_of_class}"))
