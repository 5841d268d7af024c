"""Answers 503, not 500, while the database or the storage is away."""

import logging

from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from callbreak_platform.storage import StorageAwayError

OUTAGES = (BotoCoreError, ClientError, InterfaceError, OperationalError, StorageAwayError)
MESSAGE = "The site cannot reach its database or its storage just now. Try again in a minute."

logger = logging.getLogger(__name__)


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, OUTAGES):
            return None
        logger.warning("A request met an outage: %s", error)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": MESSAGE}, status=503)
        # Without the request, whose user would have to be read from the database.
        return HttpResponse(render_to_string("500.html"), status=503)
