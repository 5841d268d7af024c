from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_serializer, extend_schema_view
from rest_framework import mixins, permissions, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from callbreak_platform.api.matches.serializers import (
    MatchFilterSerializer,
    MatchPageSerializer,
    MatchSerializer,
    SetSerializer,
)
from callbreak_platform.api.shortcuts import asked, signed_in
from callbreak_platform.ladder.actions import void_set
from callbreak_platform.matches import secrecy
from callbreak_platform.matches.models import Match, MatchSet
from callbreak_platform.matches.queries import rows_for, with_seats
from callbreak_platform.seasons.actions import play_again
from callbreak_platform.web import downloads
from callbreak_platform.web.filters import filtered_matches

PAGE_SIZE = 100


class MatchViewSet(viewsets.GenericViewSet[Any]):
    queryset = Match.objects.none()
    serializer_class = MatchSerializer
    pagination_class = None

    @extend_schema(
        parameters=[MatchFilterSerializer],
        responses=extend_schema_serializer(many=False)(MatchPageSerializer),
    )
    def list(self, request: Request) -> Response:
        """Matches, newest first. Trials are listed only with `kind=trial`, for their own team."""
        rows = filtered_matches(
            request.user, PAGE_SIZE + 1, **asked(request, MatchFilterSerializer)
        )
        link = None
        # Unlike numbered pages, this skips and repeats nothing while new matches come in.
        if len(rows) > PAGE_SIZE:
            link = replace_query_param(request.build_absolute_uri(), "before", rows[-2].id)
        return Response(MatchPageSerializer({"next": link, "results": rows[:PAGE_SIZE]}).data)

    def retrieve(self, request: Request, pk: int) -> Response:
        """One match."""
        match = get_object_or_404(with_seats(secrecy.matches_for(request.user)), pk=pk)
        return Response(MatchSerializer(rows_for(request.user, [match])[0]).data)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def replay(self, request: Request, pk: int) -> HttpResponse:
        """The replay, once the match is `finished`."""
        return downloads.replay_download(request.user, pk)

    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    @action(
        detail=True, url_path="logs/<int:seat>", permission_classes=[permissions.IsAuthenticated]
    )
    def log(self, request: Request, pk: int, seat: int) -> HttpResponse:
        """What the bot in this seat printed, for its team and staff. Empty once it has expired."""
        return downloads.log_download(request.user, pk, seat)


@extend_schema_view(retrieve=extend_schema(description="One set, with the ids of its matches."))
class SetViewSet(mixins.RetrieveModelMixin, viewsets.GenericViewSet[MatchSet]):
    queryset = MatchSet.objects.none()
    serializer_class = SetSerializer

    def get_queryset(self) -> QuerySet[MatchSet]:
        return secrecy.sets_for(self.request.user)

    @extend_schema(request=None)
    @action(["post"], detail=True, permission_classes=[permissions.IsAdminUser])
    def void(self, request: Request, pk: int) -> Response:
        """Rebuilds the ladder without this set, for staff."""
        void_set(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True, permission_classes=[permissions.IsAdminUser])
    def retry(self, request: Request, pk: int) -> Response:
        """Queues a failed set again, for staff."""
        play_again(signed_in(request), self.get_object())
        return Response(status=204)
