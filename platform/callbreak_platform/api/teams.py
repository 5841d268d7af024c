from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.api.inputs import id_field, serializer_of
from callbreak_platform.api.shortcuts import described, signed_in, validated
from callbreak_platform.web.filters import TeamFilter
from callbreak_platform.web.inputs import NameForm
from callbreak_platform.web.people import inviting_team
from callbreak_platform.workflows import renaming, sanctions, teams

View = Callable[..., Response]


class MemberSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username", "is_captain"]


class TeamSerializer(serializers.ModelSerializer[Team]):
    members = MemberSerializer(many=True)
    invitation = serializers.SerializerMethodField(help_text="For its own members only.")

    class Meta:
        model = Team
        fields = ["id", "name", "members", "invitation", "suspended"]

    def get_invitation(self, team: Team) -> str | None:
        own = getattr(self.context["request"].user, "team_id", None) == team.pk
        return team.invitation if own else None


class InvitationSerializer(serializers.Serializer[None]):
    invitation = serializers.CharField()


RenameSerializer = serializer_of(NameForm)


class ChosenMemberSerializer(serializers.Serializer[None]):
    member = id_field(User.objects.all())


class SuspensionSerializer(serializers.Serializer[None]):
    suspended = serializers.BooleanField(default=True)


def _on_own_team(path: str, request: type[Any] | None = None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        endpoint: View = action(["post"], detail=False, url_path=f"mine/{path}")(view)
        return extend_schema(request=request)(endpoint)

    return decorate


@described("All teams.", "One team.")
class TeamViewSet(viewsets.ReadOnlyModelViewSet[Team]):
    queryset = Team.objects.prefetch_related("members").order_by("key")
    serializer_class = TeamSerializer
    filterset_class = TeamFilter

    @extend_schema(request=InvitationSerializer)
    @action(["post"], detail=False)
    def join(self, request: Request) -> Response:
        """Joins the team whose invitation this is. A team of one brings its bots along."""
        team = inviting_team(**validated(request, InvitationSerializer))
        teams.join(signed_in(request), team)
        return self._own_team()

    @_on_own_team("leave")
    def leave(self, request: Request) -> Response:
        """Leaves for a new team of one, with the bots that you brought. The others stay."""
        teams.leave(signed_in(request))
        return self._own_team()

    @_on_own_team("rename", RenameSerializer)
    def rename(self, request: Request) -> Response:
        """For the captain."""
        teams.rename(signed_in(request), **validated(request, RenameSerializer))
        return self._own_team()

    @_on_own_team("renew-invitation")
    def renew_invitation(self, request: Request) -> Response:
        """Makes a new invitation, and ends the old one. For the captain."""
        teams.renew_invitation(signed_in(request))
        return self._own_team()

    @_on_own_team("hand-over", ChosenMemberSerializer)
    def hand_over(self, request: Request) -> Response:
        """Makes another member the captain. For the captain."""
        teams.hand_over(signed_in(request), **validated(request, ChosenMemberSerializer))
        return self._own_team()

    @_on_own_team("remove", ChosenMemberSerializer)
    def remove(self, request: Request) -> Response:
        """Takes a member off the team, and renews the invitation. For the captain."""
        teams.remove(signed_in(request), **validated(request, ChosenMemberSerializer))
        return self._own_team()

    @extend_schema(request=None)
    @action(["post"], detail=True, url_path="cancel-jobs", permission_classes=[IsAdminUser])
    def cancel_jobs(self, request: Request, pk: int) -> Response:
        """Cancels the team's trials, challenges and ladder sets. For staff."""
        sanctions.cancel_jobs(self.get_object())
        return self.retrieve(request)

    @extend_schema(request=SuspensionSerializer)
    @action(["post"], detail=True, permission_classes=[IsAdminUser])
    def suspend(self, request: Request, pk: int) -> Response:
        """Cancels its jobs and gives it no more, or lifts that. For staff."""
        sanctions.set_suspended(self.get_object(), **validated(request, SuspensionSerializer))
        return self.retrieve(request)

    @extend_schema(request=RenameSerializer, operation_id="teams_replace_name")
    @action(["post"], detail=True, url_path="rename", permission_classes=[IsAdminUser])
    def replace_name(self, request: Request, pk: int) -> Response:
        """Renames the team everywhere, in past seasons too. For staff."""
        renaming.rename_team(self.get_object(), **validated(request, RenameSerializer))
        return self.retrieve(request)

    def _own_team(self) -> Response:
        team = self.get_queryset().get(members=signed_in(self.request))
        return Response(self.get_serializer(team).data)
