from allauth.core import ratelimit
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from callbreak_platform.accounts.actions import give_identity
from callbreak_platform.accounts.models import User
from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.shortcuts import signed_in, validated
from callbreak_platform.mail import change_address
from callbreak_platform.web.people import AddressForm, IdentityForm

IdentitySerializer = serializer_of(IdentityForm)


class AddressSerializer(serializer_of(AddressForm)):  # type: ignore[misc]
    email = serializers.EmailField(max_length=254, allow_blank=True)


class DetailsSerializer(serializers.ModelSerializer[User]):
    owes_identity = serializers.BooleanField(help_text="Whether the site asks for more.")

    class Meta:
        model = User
        fields = ["real_name", "roll_number", "email", "owes_identity"]


class IdentityView(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(responses=DetailsSerializer)
    def get(self, request: Request) -> Response:
        """What organisers know of you."""
        return Response(DetailsSerializer(signed_in(request)).data)

    @extend_schema(request=IdentitySerializer, responses=DetailsSerializer)
    def post(self, request: Request) -> Response:
        """Fills in your real name and roll number, where they are asked for and missing."""
        give_identity(signed_in(request), **validated(request, IdentitySerializer))
        return self.get(request)


class AddressView(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(request=AddressSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mails a link that confirms your new address. An empty `email` removes the old one."""
        user, fields = signed_in(request), validated(request, AddressSerializer)
        if not ratelimit.consume(request._request, action="manage_email", user=user):
            raise Throttled(60)
        change_address(user, **fields)
        return Response(status=204)
