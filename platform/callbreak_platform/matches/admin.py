from django.contrib import admin

from callbreak_platform.matches.models import MatchSet, Worker
from callbreak_platform.web.admin_parts import ReadOnlyAdmin

admin.site.register(
    MatchSet,
    ReadOnlyAdmin,
    list_display=["id", "kind", "status", "attempts", "worker", "created_at"],
    list_filter=["kind", "status"],
)
admin.site.register(Worker, ReadOnlyAdmin, list_display=["name", "slots", "seen_at"])
