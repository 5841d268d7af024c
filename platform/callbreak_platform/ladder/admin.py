from django.contrib import admin

from callbreak_platform.ladder.models import Ladder
from callbreak_platform.web.admin_parts import ReadOnlyAdmin

admin.site.register(
    Ladder, ReadOnlyAdmin, list_display=["id", "counted", "created_at", "closed_at"]
)
