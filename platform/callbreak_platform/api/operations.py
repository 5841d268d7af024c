from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.shortcuts import signed_in, validated
from callbreak_platform.api.users import TeamNameSerializer
from callbreak_platform.web.inputs import PasswordForm
from callbreak_platform.work.metrics import metrics_text
from callbreak_platform.work.state import TeamUse, heaviest_teams
from callbreak_platform.workflows.account_deletion import delete_account


class MetricsView(APIView):
    permission_classes = [permissions.IsAdminUser]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(metrics_text(), CONTENT_TYPE_PLAIN_0_0_4)


PasswordSerializer = serializer_of(PasswordForm)


class DeletionView(APIView):
    @extend_schema(request=PasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Deletes your account for good, and its team's source if you are its last member."""
        delete_account(signed_in(request), **validated(request, PasswordSerializer))
        return Response(status=204)


class TeamUseSerializer(serializers.Serializer[TeamUse]):
    team = TeamNameSerializer()
    seconds = serializers.FloatField(help_text="Of a worker's slot, in the last 15 minutes.")
    waiting = serializers.IntegerField(help_text="Its jobs that have not ended.")


class UsageView(APIView):
    permission_classes = [permissions.IsAdminUser]

    @extend_schema(responses=TeamUseSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The 20 teams that use the workers most, for staff."""
        return Response(TeamUseSerializer(heaviest_teams(), many=True).data)  # type: ignore[arg-type]
