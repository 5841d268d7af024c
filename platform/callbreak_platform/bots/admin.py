from django.contrib import admin

from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.web.admin_parts import ReadOnlyAdmin

admin.site.register(
    Bot,
    ReadOnlyAdmin,
    list_display=["name", "team", "status"],
    list_filter=["status"],
    search_fields=["name"],
)
admin.site.register(
    Version,
    ReadOnlyAdmin,
    list_display=["bot", "number", "language", "status", "created_at"],
    list_filter=["status", "language"],
)
