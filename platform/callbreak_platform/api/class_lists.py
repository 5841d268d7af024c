from datetime import timedelta
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.accounts.class_list import MAX_BYTES, read_class_list
from callbreak_platform.accounts.encodings import readings
from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.shortcuts import validated
from callbreak_platform.mail import invite, require_mail
from callbreak_platform.web.people import LINK_DAYS, ClassListForm, sheet_rows
from callbreak_platform.workflows.class_import import import_people


class ImportSerializer(serializer_of(ClassListForm)):  # type: ignore[misc]
    preview = serializers.BooleanField(default=False, help_text="Answers 200, and saves nothing.")


class ListedSerializer(serializers.Serializer[None]):
    id = serializers.IntegerField(allow_null=True, help_text="Null in a preview of a new account.")
    username = serializers.CharField()
    real_name = serializers.CharField()
    roll_number = serializers.CharField()
    email = serializers.CharField()
    team = serializers.CharField()
    link = serializers.URLField(allow_null=True, help_text="Null if the account is in use.")
    line = serializers.IntegerField()
    new = serializers.BooleanField()
    notes = serializers.ListField(child=serializers.CharField())


class ReadingSerializer(serializers.Serializer[Any]):
    encoding = serializers.CharField(help_text="Send it as `encoding` to choose this reading.")
    sample = serializers.CharField()
    is_used = serializers.BooleanField()


class ImportedSerializer(serializers.Serializer[None]):
    people = ListedSerializer(many=True)
    readings = ReadingSerializer(many=True, help_text="Empty if the file's encoding is certain.")


class ImportMixin:
    @extend_schema(
        request=ImportSerializer, responses={200: ImportedSerializer, 201: ImportedSerializer}
    )
    @action(
        ["post"],
        detail=False,
        url_path="import",
        url_name="import",
        parser_classes=[parsers.MultiPartParser],
    )
    def import_list(self, request: Request) -> Response:
        """Imports a class list, all or nothing. It is safe to repeat. For staff."""
        fields = validated(request, ImportSerializer)
        preview, days = fields["preview"], fields.get("days", LINK_DAYS)
        if fields["mail"]:
            require_mail()
        data, encoding = fields["file"].read(MAX_BYTES + 1), fields.get("encoding", "")
        lines = read_class_list(data, encoding)
        with transaction.atomic():
            people = import_people(lines, preview=preview, extensions=fields.get("extensions", ""))
            users = [each.user for each in people]
            if fields["mail"] and not preview:
                invite(users, days)
        rows = sheet_rows(request, users, None if preview else timedelta(days=days))
        for row, each in zip(rows, people, strict=True):
            row |= {"line": each.line.number, "new": each.is_new, "notes": each.notes}
            if preview and each.is_new:
                row["id"] = None
        answer = {
            "people": rows,
            "readings": ReadingSerializer(readings(data, encoding), many=True).data,
        }
        return Response(
            answer, status=200 if preview else 201, headers={"Cache-Control": "no-store"}
        )
