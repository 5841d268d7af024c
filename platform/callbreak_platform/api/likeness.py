from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.api.bots.serializers import BotNameSerializer
from callbreak_platform.api.shortcuts import page_response
from callbreak_platform.likeness import queries
from callbreak_platform.likeness.actions import ask_for_comparison
from callbreak_platform.likeness.models import Comparison, Pair
from callbreak_platform.seasons.models import Season


class PairSerializer(serializers.Serializer[Pair]):
    bots = serializers.SerializerMethodField()
    similarity = serializers.FloatField(help_text="From 0 to 1.")

    @extend_schema_field(BotNameSerializer(many=True))
    def get_bots(self, pair: Pair) -> list[Any]:
        return [BotNameSerializer(version.bot).data for version in pair.versions]


class ComparisonSerializer(serializers.Serializer[Comparison]):
    job = serializers.CharField(
        source="job.status", allow_null=True, help_text="queued, running, failed or null."
    )
    finished_at = serializers.DateTimeField(allow_null=True)
    entries = serializers.IntegerField()
    partly_read = serializers.ListField(child=serializers.IntegerField(), help_text="Bots' ids.")


class BlockSerializer(serializers.Serializer[queries.Block]):
    line = serializers.IntegerField()
    passage = serializers.IntegerField(allow_null=True, help_text="The same on both sides.")
    text = serializers.CharField()


class MarkedFileSerializer(serializers.Serializer[queries.MarkedFile]):
    name = serializers.CharField()
    blocks = BlockSerializer(many=True)


class SideSerializer(serializers.Serializer[queries.Side]):
    bot = BotNameSerializer(source="version.bot")
    files = MarkedFileSerializer(many=True)


class SidesSerializer(serializers.Serializer[dict[str, Any]]):
    sides = SideSerializer(many=True)


class SimilarViewSet(viewsets.GenericViewSet[Pair]):
    queryset = Pair.objects.none()
    serializer_class = PairSerializer
    permission_classes = [permissions.IsAdminUser]

    def list(self, request: Request, season_id: int) -> Response:
        """The pairs of entries whose source is most alike, for staff."""
        pairs = queries.pairs_of(get_object_or_404(Season, pk=season_id))
        return page_response(self, pairs.defer("passages"), PairSerializer)

    @extend_schema(request=None, responses={202: ComparisonSerializer})
    def create(self, request: Request, season_id: int) -> Response:
        """Has the entries compared again, for staff."""
        comparison = ask_for_comparison(get_object_or_404(Season, pk=season_id))
        return Response(ComparisonSerializer(comparison).data, status=202)

    @extend_schema(responses=ComparisonSerializer)
    @action(detail=False)
    def state(self, request: Request, season_id: int) -> Response:
        """When the entries were last compared, and whether a job is waiting, for staff."""
        comparison = queries.comparison_of(get_object_or_404(Season, pk=season_id))
        return Response(ComparisonSerializer(comparison).data)

    @extend_schema(responses=SidesSerializer, operation_id="seasons_similar_sources")
    @action(detail=False, url_path="<int:bot_id>/<int:other_id>")
    def sources(self, request: Request, season_id: int, bot_id: int, other_id: int) -> Response:
        """The source of a pair's two bots, with the matching passages numbered, for staff."""
        pairs = queries.pairs_of(get_object_or_404(Season, pk=season_id))
        pair = get_object_or_404(pairs, first__bot=bot_id, second__bot=other_id)
        return Response(SidesSerializer({"sides": queries.sides_of(pair)}).data)
