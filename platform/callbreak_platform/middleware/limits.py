"""Gives a page that met a limit the same status and `Retry-After` as the API."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from callbreak_platform.budget.errors import LimitError
from callbreak_platform.middleware import Handler
from callbreak_platform.pages.shortcuts import last_page, limit_met


class LimitMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        limit_met.set(None)
        response = self.get_response(request)
        if error := limit_met.get():
            response.status_code, response["Retry-After"] = error.status, error.retry_after
        elif response.status_code == 429:
            response.setdefault("Retry-After", "60")  # allauth's limits on signing in name none.
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """For a button, which has no form to show again."""
        if not isinstance(error, LimitError):
            return None
        limit_met.set(error)
        context = {"digits": str(error.status), "problem": error, "back": last_page(request)}
        return render(request, "parts/limit.html", context)
