"""Makes every form safe to send twice, and every API request that has an `Idempotency-Key`.

Each rendering of a page masks the CSRF token anew. So two posts with the very same fields come
from one rendering of one form: a double click, or Back and send again.
"""

import time
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse

from callbreak_platform.accounts.models import User
from callbreak_platform.middleware.once import StillBusyError, content_digest, digest, turn_at
from callbreak_platform.middleware.outages import outage_response
from callbreak_platform.middleware.requests import Handler
from callbreak_platform.outages import OUTAGES
from callbreak_platform.pages.shortcuts import go_back

TWIN_SECONDS = 30
MAX_KEY_LENGTH = 255
SENT_BEFORE = "You had sent that form already, so nothing was done this time."
STILL_BUSY = "You had sent that already, and the site is still working on it."


def act_once(get_response: Handler) -> Handler:
    """It answers a twin before the CSRF check, which the first's sign-in would make it fail."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method != "POST":
            return get_response(request)
        handle = _api_request if request.path.startswith("/api/") else _form
        try:
            return handle(request, get_response)
        except OUTAGES as error:
            return outage_response(request, error)

    return middleware


def _form(request: HttpRequest, get_response: Handler) -> HttpResponse:
    if not request.POST.get("csrfmiddlewaretoken"):
        return get_response(request)
    try:
        with turn_at(content_digest(request)) as turn:
            if turn.earlier:
                return _answer_again(request, turn.earlier)
            was_signed_in = request.user.is_authenticated
            old_session = request.session.session_key
            response = get_response(request)
            if response.status_code == 302 and (was_signed_in or request.user.is_authenticated):
                turn.outcome = _outcome(request, response, old_session)
            return response
    except StillBusyError:
        messages.info(request, STILL_BUSY)
        return go_back(request)


def _outcome(
    request: HttpRequest, response: HttpResponse, old_session: str | None
) -> dict[str, Any]:
    outcome = {
        "at": time.time(),
        "browser": _browser(request),
        "location": response["Location"],
        "messages": _waiting_messages(request),
    }
    if isinstance(request.user, User):
        if request.session.session_key != old_session:
            # The browser drops the first answer of a double click, and its new cookie with it.
            outcome["signed_in"] = (request.user.pk, digest(request.user.password))
        elif request.session.modified:
            request.session.save()  # Now, since the twin's next page may need it.
    return outcome


def _answer_again(request: HttpRequest, first: dict[str, Any]) -> HttpResponse:
    if time.time() - first["at"] > TWIN_SECONDS:
        messages.info(request, SENT_BEFORE)
    elif first["browser"] == _browser(request):
        if "signed_in" in first:
            _sign_in_too(request, *first["signed_in"])
        waiting = _waiting_messages(request)
        for message in first["messages"]:
            if message not in waiting:
                messages.add_message(request, *message)
    return HttpResponseRedirect(first["location"])


def _sign_in_too(request: HttpRequest, user_id: int, password_digest: str) -> None:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and user != request.user and digest(user.password) == password_digest:
        login(request, user)


def _browser(request: HttpRequest) -> str:
    return digest(request.COOKIES.get(settings.CSRF_COOKIE_NAME))


def _waiting_messages(request: HttpRequest) -> list[tuple[int, str]]:
    """Those for the next page, which stay there."""
    storage: Any = messages.get_messages(request)
    waiting = [(message.level, str(message)) for message in storage]
    storage.used, storage.added_new = False, bool(waiting)
    return waiting


def _api_request(request: HttpRequest, get_response: Handler) -> HttpResponse:
    key = request.headers.get("Idempotency-Key")
    sender = request.headers.get("Authorization") or request.session.session_key
    if key is None or not sender:
        return get_response(request)
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        return _refusal(f"An Idempotency-Key has 1 to {MAX_KEY_LENGTH} characters.", 400)
    content = content_digest(request)
    try:
        with turn_at(digest(sender, key)) as turn:
            if first := turn.earlier:
                if first["content"] != content:
                    return _refusal("That Idempotency-Key was used for another request.", 422)
                return HttpResponse(first["body"], "application/json", first["status"])
            response = get_response(request)
            if response.status_code < 300 and "no-store" not in response.get("Cache-Control", ""):
                answer = {"status": response.status_code, "body": response.content}
                turn.outcome = {"content": content, **answer}
            return response
    except StillBusyError:
        return _refusal(STILL_BUSY, 409)


def _refusal(problem: str, status: int) -> HttpResponse:
    return JsonResponse({"detail": problem}, status=status)
