from datetime import timedelta
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from callbreak_platform.api.inputs import serializer_of
from callbreak_platform.api.shortcuts import signed_in, validated
from callbreak_platform.class_lists.sheets import MAX_BYTES
from callbreak_platform.web.people import (
    LINK_DAYS,
    SHEET_COLUMNS,
    ClassListForm,
    import_choices,
    sheet_rows,
)
from callbreak_platform.workflows.class_import import Outcome, import_class_list

MAX_CAUSES = 20
NO_STORE = {"Cache-Control": "no-store"}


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


class ColumnSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(help_text="From 1.")
    heading = serializers.CharField()
    use = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField(), help_text="For `columns`.")
    doubt = serializers.CharField(help_text="Empty, or why `columns` has to give its use.")


class SkippedSerializer(serializers.Serializer[Any]):
    line = serializers.IntegerField(source="number")
    cells = serializers.ListField(child=serializers.CharField())
    reason = serializers.CharField(source="skipped")


class ImportedSerializer(serializers.Serializer[None]):
    people = ListedSerializer(many=True)
    columns = ColumnSerializer(many=True)
    skipped = SkippedSerializer(many=True)
    sheet = serializers.CharField(help_text="The name of the workbook's sheet that was read.")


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
        data, preview = fields["file"].read(MAX_BYTES + 1), fields["preview"]
        outcome = import_class_list(
            signed_in(request), data, import_choices(fields), preview=preview
        )
        if outcome.obstacles():
            return Response(_refusal(outcome) | _reading(outcome), status=400, headers=NO_STORE)
        life = None if preview else timedelta(days=fields.get("days", LINK_DAYS))
        rows = sheet_rows(request, [each.user for each in outcome.people], life)
        for row, each in zip(rows, outcome.people, strict=True):
            row |= {"line": each.line.number, "new": each.is_new, "notes": each.notes}
            if preview and each.is_new:
                row["id"] = None
        answer = {"people": rows} | _reading(outcome)
        return Response(answer, status=200 if preview else 201, headers=NO_STORE)


def _reading(outcome: Outcome) -> dict[str, Any]:
    skipped = [line for line in outcome.class_list.lines if line.skipped]
    return {
        "columns": ColumnSerializer(outcome.class_list.columns, many=True).data,
        "skipped": SkippedSerializer(skipped, many=True).data,
        "sheet": outcome.sheet.name,
    }


def _refusal(outcome: Outcome) -> dict[str, Any]:
    causes, lines = outcome.obstacles(), outcome.class_list.lines
    said = [_("Nobody was imported."), *causes[:MAX_CAUSES]]
    if (more := len(causes) - MAX_CAUSES) > 0:
        rest = ngettext("There is %(count)s more.", "There are %(count)s more.", more)
        said.append(rest % {"count": more})
    if not outcome.people or any(each.doubt for each in outcome.class_list.columns):
        said.append(_('Send `columns` to give a column its use, such as {"2": "roll_number"}.'))
    questions = [
        {
            "line": line.number,
            "question": line.problem or line.question,
            "accounts": [
                {"id": user.pk} | {name: getattr(user, name) for name in SHEET_COLUMNS[:4]}
                for user in outcome.matches[line.number].near
            ],
        }
        for line in lines
        if line.problem or line.question
    ]
    if questions:
        said.append(
            _('Send `rows` to answer for a line: "skip", "import", "new" or an account id.')
        )
    return {"detail": "\n".join(said), "questions": questions}
