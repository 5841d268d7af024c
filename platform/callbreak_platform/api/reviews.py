"""Reviews of a match, of a bot and of a person at a table, and hints."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import permissions
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from callbreak_platform.accounts.models import is_insider
from callbreak_platform.bots.models import Bot
from callbreak_platform.matches.secrecy import own_seats
from callbreak_platform.reviews import actions, queries
from callbreak_platform.web.downloads import finished_match
from callbreak_platform.web.reviews import plain_reviews
from callbreak_platform.web.tables import player_of

NOT_YOURS = "A review is for its bot's team and staff only."


class MatchReviewView(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(operation_id="matches_review", request=None, responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The reviews of your team's seats, with each one's `status` and its decisions."""
        match = finished_match(request.user, pk)
        if not own_seats(request.user, match):
            raise PermissionDenied(NOT_YOURS)
        return Response(plain_reviews(queries.reviews_of_match(request.user, match)))

    @extend_schema(
        operation_id="matches_ask_for_review", request=None, responses=OpenApiTypes.OBJECT
    )
    def post(self, request: Request, pk: int) -> Response:
        """Queues a review of your team's seats. Asking again changes nothing."""
        actions.review_match(player_of(request), finished_match(request.user, pk))
        return self.get(request, pk)


class BotReviewView(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(operation_id="bots_review", request=None, responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Where the bot's last two versions lose points, the newer first."""
        bot = get_object_or_404(Bot, pk=pk)
        if not is_insider(request.user, bot.team_id):
            raise PermissionDenied(NOT_YOURS)
        reports = queries.bot_reports(request.user, bot)
        return Response({"versions": [_plain_report(each) for each in reports]})

    @extend_schema(operation_id="bots_ask_for_review", request=None, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, pk: int) -> Response:
        """Queues reviews of the latest 20 matches of each of the bot's last two versions."""
        actions.review_bot(player_of(request), get_object_or_404(Bot, pk=pk))
        return self.get(request, pk)


def _plain_report(found: queries.VersionReport) -> dict[str, Any]:
    plain = found.report.plain()
    for each in plain["worst"]:
        each["match"] = each.pop("game")
        each["link"] = reverse("match", args=[each["match"]]) + each["link"]
    return {"version": found.version.number, "waiting": found.waiting, **plain}
