from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.shortcuts import StaffOrReadOnly, described, signed_in, validated
from callbreak_platform.branding import actions
from callbreak_platform.branding.models import Announcement, Branding
from callbreak_platform.branding.queries import has_accepted
from callbreak_platform.web.inputs import AcceptanceForm, AnnouncementForm, BrandingForm

EventChange = serializer_of(BrandingForm)
Acceptance = serializer_of(AcceptanceForm)
AnnouncementChange = serializer_of(AnnouncementForm)


class SiteSerializer(serializers.Serializer[Branding]):
    name = serializers.CharField()
    logo = serializers.CharField(source="logo_url", allow_null=True, help_text="Its address.")
    front_page = serializers.CharField(help_text="Markdown.")
    terms = serializers.CharField(source="terms.text", default="", help_text="Markdown.")


class BrandingView(APIView):
    permission_classes = [StaffOrReadOnly]

    @extend_schema(responses=SiteSerializer)
    def get(self, request: Request) -> Response:
        """The site's own name, logo, front-page text and terms."""
        return Response(SiteSerializer(Branding.current()).data)

    @extend_schema(request=EventChange, responses=SiteSerializer)
    def patch(self, request: Request) -> Response:
        """Changes them, for staff. Send a logo as multipart."""
        branding = actions.change_branding(**validated(request, EventChange, partial=True))
        return Response(SiteSerializer(branding).data)


class TermsSerializer(serializers.Serializer[dict[str, Any]]):
    version = serializers.IntegerField(allow_null=True, help_text="Null if there are none.")
    text = serializers.CharField(help_text="Markdown.")
    accepted = serializers.BooleanField(help_text="By you.")


class TermsView(APIView):
    @extend_schema(responses=TermsSerializer)
    def get(self, request: Request) -> Response:
        """The site's terms, and whether you have accepted them."""
        branding = Branding.current()
        text = branding.terms.text if branding.terms else ""
        accepted = has_accepted(request.user, branding.terms_id)
        return Response({"version": branding.terms_id, "text": text, "accepted": accepted})

    @extend_schema(request=Acceptance, responses=TermsSerializer)
    def post(self, request: Request) -> Response:
        """Accepts them."""
        actions.accept_terms(signed_in(request), **validated(request, Acceptance))
        return self.get(request)


class PublishedAnnouncementSerializer(serializers.ModelSerializer[Announcement]):
    text = serializers.CharField(help_text="Markdown.")

    class Meta:
        model = Announcement
        fields = ["id", "title", "text", "created_at", "updated_at"]


@described("All announcements, newest first.", "One announcement.")
class AnnouncementViewSet(viewsets.ReadOnlyModelViewSet[Announcement]):
    queryset = Announcement.objects.all()
    serializer_class = PublishedAnnouncementSerializer
    permission_classes = [StaffOrReadOnly]

    @extend_schema(request=AnnouncementChange, responses={201: PublishedAnnouncementSerializer})
    def create(self, request: Request) -> Response:
        """Publishes one, for staff."""
        made = actions.write_announcement(Announcement(), **validated(request, AnnouncementChange))
        return Response(self.get_serializer(made).data, status=201)

    @extend_schema(request=AnnouncementChange)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Changes one, for staff."""
        fields = validated(request, AnnouncementChange, partial=True)
        actions.write_announcement(self.get_object(), **fields)
        return self.retrieve(request)

    def destroy(self, request: Request, pk: int) -> Response:
        """Deletes one, for staff."""
        self.get_object().delete()
        return Response(status=204)
