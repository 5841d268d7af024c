from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from callbreak_platform.jobs.workers import Abilities, site_abilities


class AbilitiesSerializer(serializers.Serializer[Abilities]):
    languages = serializers.DictField(
        child=serializers.CharField(), help_text="Each one's title and version, by its key."
    )
    architectures = serializers.ListField(
        child=serializers.CharField(), help_text="The workers' processors, such as x86_64."
    )
    python_packages = serializers.DictField(
        child=serializers.CharField(),
        help_text="The version of each package that a Python bot finds on every worker.",
    )
    problem = serializers.CharField(allow_null=True, help_text="Why the site takes no uploads.")


class AbilitiesView(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(responses=AbilitiesSerializer)
    def get(self, request: Request) -> Response:
        """What the site's workers can run, as on the upload page."""
        return Response(AbilitiesSerializer(site_abilities()).data)
