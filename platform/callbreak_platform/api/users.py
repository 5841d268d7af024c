from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, permissions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.accounts import actions
from callbreak_platform.accounts.links import password_link
from callbreak_platform.accounts.models import Policy, Team, User
from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.shortcuts import signed_in, validated
from callbreak_platform.web.filters import UserFilter
from callbreak_platform.web.inputs import POLICY_FIELDS, NewUserForm


class TeamNameSerializer(serializers.ModelSerializer[Team]):
    class Meta:
        model = Team
        fields = ["id", "name"]


class MeSerializer(serializers.ModelSerializer[User]):
    team = TeamNameSerializer()

    class Meta:
        model = User
        fields = ["username", "is_staff", "team"]


class MeView(generics.RetrieveAPIView[User]):
    """Whose token this is."""

    serializer_class = MeSerializer
    permission_classes = [permissions.IsAuthenticated]

    def get_object(self) -> User:
        return signed_in(self.request)


class PolicySerializer(serializers.ModelSerializer[Policy]):
    class Meta:
        model = Policy
        fields = POLICY_FIELDS

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        changed = Policy.current()
        for key, value in attrs.items():
            setattr(changed, key, value)
        changed.clean()
        return attrs


class PolicyView(generics.RetrieveUpdateAPIView[Policy]):
    """The site's settings, for staff."""

    serializer_class = PolicySerializer
    permission_classes = [permissions.IsAdminUser]
    http_method_names = ["get", "patch"]

    def get_object(self) -> Policy:
        return Policy.current()

    def partial_update(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        Policy.objects.update(**validated(request, PolicySerializer, partial=True))
        return self.retrieve(request)


class UserSerializer(serializers.ModelSerializer[User]):
    team = TeamNameSerializer()

    class Meta:
        model = User
        fields = ["id", "username", "real_name", "roll_number", "is_staff", "team"]


NewUserSerializer = serializer_of(NewUserForm)


class StaffSerializer(serializers.Serializer[None]):
    is_staff = serializers.BooleanField()


class LinkSerializer(serializers.Serializer[None]):
    link = serializers.URLField()


@extend_schema_view(
    list=extend_schema(description="Everyone, with their real names, for staff."),
    retrieve=extend_schema(description="One person, for staff."),
)
class UserViewSet(viewsets.ReadOnlyModelViewSet[User]):
    queryset = User.objects.select_related("team").order_by("username")
    filterset_class = UserFilter
    serializer_class = UserSerializer
    permission_classes = [permissions.IsAdminUser]
    lookup_value_converter = "int"

    @extend_schema(request=NewUserSerializer, responses={201: UserSerializer})
    def create(self, request: Request) -> Response:
        """Makes an account with no password yet, for staff."""
        user = actions.add_user(**validated(request, NewUserSerializer))
        return Response(UserSerializer(user).data, status=201)

    @extend_schema(request=None, responses=LinkSerializer)
    @action(["post"], detail=True, url_path="password-link")
    def password_link(self, request: Request, pk: int) -> Response:
        """A one-time link at which the person sets a new password, for staff."""
        link = request.build_absolute_uri(password_link(self.get_object()))
        return Response({"link": link}, headers={"Cache-Control": "no-store"})

    @extend_schema(request=StaffSerializer)
    @action(["post"], detail=True)
    def staff(self, request: Request, pk: int) -> Response:
        """Makes or unmakes an organiser, for staff."""
        fields = validated(request, StaffSerializer)
        actions.set_staff(signed_in(request), self.get_object(), **fields)
        return self.retrieve(request)
