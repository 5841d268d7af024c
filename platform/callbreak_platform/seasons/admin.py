from django.contrib import admin

from callbreak_platform.seasons.models import Season
from callbreak_platform.web.admin_parts import ReadOnlyAdmin

# Not even staff see a master seed early, since it would tell them every deal.
admin.site.register(
    Season, ReadOnlyAdmin, list_display=["name", "format", "status"], exclude=["master_seed"]
)
