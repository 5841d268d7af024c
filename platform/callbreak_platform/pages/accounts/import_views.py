"""A class list's three steps: choose the file, read the preview, and take the sheet of links."""

import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from callbreak_platform.accounts.class_list import MAX_BYTES, read_class_list
from callbreak_platform.accounts.encodings import readings
from callbreak_platform.accounts.models import User
from callbreak_platform.mail import invite
from callbreak_platform.pages.shortcuts import UserRequest, posted, refusal_shown_on, staff_only
from callbreak_platform.seasons.extensions import OnMove, UnansweredError
from callbreak_platform.web.downloads import spreadsheet
from callbreak_platform.web.people import LINK_DAYS, SHEET_COLUMNS, ClassListForm, sheet_rows
from callbreak_platform.workflows.class_import import import_people


@staff_only
@never_cache
def class_list(request: UserRequest) -> HttpResponse:
    # The preview's page carries the file, so nothing of it is stored until it is imported.
    previewed = request.POST.get("previewed")
    files: Any = {"file": _carried(previewed)} if previewed else request.FILES or None
    form = ClassListForm(posted(request), files)
    if not settings.SENDS_MAIL:
        del form.fields["mail"]
    if not previewed:
        del form.fields["extensions"]  # The preview asks, if it has to.
    if form.is_valid():
        with refusal_shown_on(form):
            return _take(
                request, form.cleaned_data, preview=not previewed or "again" in request.POST
            )
    sheet = request.session.get("class_list")
    until = sheet and sheet["until"] > time.time() and datetime.fromtimestamp(sheet["until"], UTC)
    return render(request, "accounts/class_list.html", {"form": form, "until": until})


def _carried(text: str) -> SimpleUploadedFile:
    try:
        return SimpleUploadedFile("list.csv", urlsafe_b64decode(text))
    except ValueError:
        raise BadRequest from None


def _take(request: UserRequest, fields: dict[str, Any], *, preview: bool) -> HttpResponse:
    data, days = fields["file"].read(MAX_BYTES + 1), fields["days"] or LINK_DAYS
    lines = read_class_list(data, fields["encoding"])
    question = ""
    with transaction.atomic():
        try:
            people = import_people(lines, preview=preview, extensions=fields.get("extensions", ""))
        except UnansweredError as error:
            preview, question = True, str(error)
            people = import_people(lines, preview=True, extensions=OnMove.SHARE)
        users = [each.user for each in people]
        mailed = invite(users, days) if fields.get("mail") and not preview else None
    new = sum(each.is_new for each in people)
    if preview:
        carried = urlsafe_b64encode(data).decode()
        context = {**fields, "days": days, "people": people, "new": new, "previewed": carried}
        context |= {"question": question, "answers": OnMove.choices}
        context["readings"] = readings(data, fields["encoding"])
        return render(request, "accounts/class_preview.html", context)
    until = time.time() + timedelta(days=days).total_seconds()
    request.session["class_list"] = {"ids": [user.pk for user in users], "until": until}
    done = f"The list is imported. People: {len(people)}. New accounts: {new}."
    messages.success(request, done if mailed is None else f"{done} Invitations to mail: {mailed}.")
    return redirect("class-list")


@staff_only
@never_cache
def link_sheet(request: UserRequest) -> HttpResponse:
    """For the list that this organiser imported last."""
    sheet = request.session.get("class_list")
    if not sheet or sheet["until"] <= time.time():
        raise Http404("Import the list again to get a new sheet. That changes no account.")
    found = User.objects.select_related("team").in_bulk(sheet["ids"])
    people = [found[pk] for pk in sheet["ids"] if pk in found]
    rows = sheet_rows(request, people, timedelta(seconds=sheet["until"] - time.time()))
    lines = ([row[name] for name in SHEET_COLUMNS] for row in rows)
    return spreadsheet("links.csv", [SHEET_COLUMNS, *lines])
