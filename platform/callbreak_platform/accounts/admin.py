from django.contrib import admin
from django.contrib.auth.admin import UserAdmin

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.web.admin_parts import ReadOnlyAdmin

admin.site.register(User, UserAdmin)
admin.site.register(
    Team, ReadOnlyAdmin, list_display=["name", "created_at"], search_fields=["name"]
)
