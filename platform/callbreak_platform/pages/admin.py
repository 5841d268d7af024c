from typing import Any

from allauth.account import admin as allauth_admin  # noqa: F401 (It registers EmailAddress.)
from allauth.account.models import EmailAddress
from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401 (It registers Group.)
from django.contrib.auth.models import Group
from django.http import HttpRequest

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.web.admin_parts import ReadOnlyAdmin

# The site uses neither.
admin.site.unregister([Group, EmailAddress])
admin.site.register(
    Team, ReadOnlyAdmin, list_display=["name", "created_at"], search_fields=["name"]
)


@admin.register(User)
class UserAdmin(ReadOnlyAdmin):
    """Only the edits that no rule bears on. The site's own pages make the others."""

    shown = ["username", "team", "is_captain", "is_staff", "date_joined", "last_login"]
    fields = [*shown, "real_name", "roll_number", "is_active"]
    list_display = ["username", "real_name", "roll_number", "is_staff", "is_active"]
    search_fields = ["username", "real_name", "roll_number"]
    ordering = ["username"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_staff

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [*self.shown, "is_active"] if obj and obj.is_staff and obj.is_active else self.shown

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        # The person may have changed team since the row was read.
        obj.save(update_fields=form.changed_data)
