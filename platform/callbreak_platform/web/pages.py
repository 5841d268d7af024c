"""What the views of all pages share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib import messages
from django.contrib.auth.decorators import login_required as login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from callbreak_platform.accounts.models import User
from callbreak_sandbox.errors import InputError

PAGE_SIZE = 50


class UserRequest(HttpRequest):
    """A request that is known to come from someone who has signed in."""

    user: User


Arguments = ParamSpec("Arguments")
View = Callable[Concatenate[UserRequest, Arguments], HttpResponse]


def staff_only(view: View[Arguments]) -> View[Arguments]:
    @wraps(view)
    def guarded(
        request: UserRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        if not request.user.is_staff:
            raise PermissionDenied("Only organisers can do that.")
        return view(request, *args, **kwargs)

    return login_required(guarded)


def button(view: View[Arguments]) -> View[Arguments]:
    """For the view behind a button: a refusal is shown on the page that the button was on."""

    @wraps(view)
    def pressed(
        request: UserRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        try:
            return view(request, *args, **kwargs)
        except InputError as error:
            messages.error(request, str(error))
            return go_back(request)

    return login_required(require_POST(pressed))


def go_back(request: HttpRequest) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else "/")


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


@contextmanager
def refusal_shown_on(form: BaseForm) -> Iterator[None]:
    """Puts a refusal on the form, so that it is shown again with all that was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


def page_of(
    request: HttpRequest, rows: QuerySet[Any] | list[Any], size: int = PAGE_SIZE
) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def number_asked(request: HttpRequest, name: str) -> int | None:
    """A whole number from the query string. Anything else counts as not asked."""
    return whole_number(request.GET.get(name, ""))


def whole_number(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 19 else None
