"""What all API endpoints share."""

from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeVar

import msgspec
from django.conf import settings
from drf_spectacular.types import OpenApiTypes
from rest_framework import negotiation, pagination, parsers, permissions
from rest_framework.exceptions import NotAuthenticated, ParseError
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.accounts.models import User

Row = TypeVar("Row")

REPLAY_LINES = {(200, "application/jsonl"): OpenApiTypes.STR}


class Pagination(pagination.PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 500


class StaffOrReadOnly(permissions.IsAuthenticatedOrReadOnly):
    message = "Only organisers can do that."

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in permissions.SAFE_METHODS or request.user.is_staff


class JSONParser(parsers.JSONParser):
    """Unlike the stock parser, it has a limit on size and refuses text that no database stores."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise ParseError(f"The body is larger than the limit of {limit} bytes.")
        try:
            return msgspec.json.decode(body.decode("utf-8-sig"))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ParseError(f"The body is not valid JSON: {error}") from None


class OneAnswerNegotiation(negotiation.DefaultContentNegotiation):
    """Each endpoint has one kind of answer, so `Accept: text/plain` on a log is no error."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def paged(view: Any, rows: list[Row]) -> list[Row]:
    """The page that was asked for, of rows that are not a query."""
    page: list[Row] = view.paginate_queryset(rows)
    return page


def page_response(view: Any, rows: Iterable[Any], serializer: type[Any]) -> Response:
    page = view.paginate_queryset(rows)
    response: Response = view.get_paginated_response(serializer(page, many=True).data)
    return response


def signed_in(request: Request) -> User:
    if not isinstance(request.user, User):
        raise NotAuthenticated
    return request.user


def validated(request: Request, serializer: type[Any], **options: Any) -> dict[str, Any]:
    """The request's body, as the serializer reads it. A mistyped key is refused, not dropped."""
    reader = serializer(data=request.data, **options)
    fields = _read(reader)
    if unknown := sorted(request.data.keys() - reader.fields.keys() - {"csrfmiddlewaretoken"}):
        known = [name for name, field in reader.fields.items() if not field.read_only]
        raise ParseError(f"{unknown[0]!r:.60} is not a field here. They are {', '.join(known)}.")
    return fields


def asked(request: Request, serializer: type[Any]) -> dict[str, Any]:
    """The request's query string, as the serializer reads it."""
    return _read(serializer(data=request.query_params))


def _read(serializer: Any) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
