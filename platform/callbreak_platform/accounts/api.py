from rest_framework import generics, permissions, serializers

from callbreak_platform.accounts.forms import POLICY_FIELDS
from callbreak_platform.accounts.models import Policy, Team, User
from callbreak_platform.web.api_parts import signed_in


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


class PolicyView(generics.RetrieveUpdateAPIView[Policy]):
    """The site's settings, for staff."""

    serializer_class = PolicySerializer
    permission_classes = [permissions.IsAdminUser]
    http_method_names = ["get", "patch"]

    def get_object(self) -> Policy:
        return Policy.current()
