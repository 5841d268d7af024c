from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.api.seasons.serializers import (
    EntrySerializer,
    NewEntrySerializer,
    ReasonSerializer,
)
from callbreak_platform.api.shortcuts import page_response, signed_in, validated
from callbreak_platform.seasons import actions, entering, queries
from callbreak_platform.seasons.models import Entry, Season


class EntryViewSet(viewsets.GenericViewSet[Any]):
    queryset = Entry.objects.none()
    serializer_class = EntrySerializer

    def list(self, request: Request, season_id: int) -> Response:
        """A season's entries."""
        rows = queries.entry_rows(request.user, get_object_or_404(Season, pk=season_id))
        return page_response(self, rows, EntrySerializer)

    @extend_schema(request=NewEntrySerializer, responses={201: EntrySerializer})
    def create(self, request: Request, season_id: int) -> Response:
        """Enters one of your team's bots."""
        season = get_object_or_404(Season, pk=season_id)
        entry = entering.enter(signed_in(request), season, **validated(request, NewEntrySerializer))
        return Response(EntrySerializer(queries.EntryRow(entry, None)).data, status=201)

    @extend_schema(request=ReasonSerializer, responses={204: None})
    @action(["post"], detail=True)
    def withdraw(self, request: Request, season_id: int, pk: int) -> Response:
        """For the entry's team until the season starts, and for staff at any time."""
        entry = get_object_or_404(Entry, season=season_id, pk=pk)
        actions.withdraw(signed_in(request), entry, **validated(request, ReasonSerializer))
        return Response(status=204)

    @extend_schema(request=ReasonSerializer, responses={204: None})
    @action(["post"], detail=True, permission_classes=[permissions.IsAdminUser])
    def disqualify(self, request: Request, season_id: int, pk: int) -> Response:
        """Withdraws it, and places it last in every match that it played. For staff."""
        entry = get_object_or_404(Entry, season=season_id, pk=pk)
        actions.disqualify(signed_in(request), entry, **validated(request, ReasonSerializer))
        return Response(status=204)
