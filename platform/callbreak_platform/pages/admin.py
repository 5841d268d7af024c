from typing import Any

from allauth.account import admin as allauth_admin  # noqa: F401 (It registers EmailAddress.)
from allauth.account.decorators import secure_admin_login
from allauth.account.models import EmailAddress
from allauth.socialaccount import admin as providers_admin  # noqa: F401 (It registers three.)
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as auth_admin  # noqa: F401 (It registers Group.)
from django.contrib.auth.models import Group
from django.db.models import Model
from django.http import HttpRequest

from callbreak_platform.accounts.models import Team, User
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.jobs.models import Job, Worker
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons.models import Season


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """Rows change only through the site's own pages, which keep its rules."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _show(model: type[Model], columns: str, **options: list[str]) -> None:
    admin.site.register(model, ReadOnlyAdmin, list_display=columns.split(), **options)


# The admin signs in through the site's own page, which has the rate limits.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = "Call Break Arena"

# The site does not use these, or sets them up elsewhere.
admin.site.unregister([Group, EmailAddress, SocialAccount, SocialApp, SocialToken])

_show(Team, "name created_at", search_fields=["name"])
_show(Bot, "name team status", list_filter=["status"], search_fields=["name"])
_show(Version, "bot number language status created_at", list_filter=["status", "language"])
_show(MatchSet, "id kind created_at finished_at", list_filter=["kind"])
_show(Job, "label kind status attempts worker created_at", list_filter=["kind", "status"])
_show(Worker, "name slots seen_at")
_show(Ladder, "id counted created_at closed_at")
# Not even staff see a master seed early, since it would tell them every deal.
_show(Season, "name format status", exclude=["master_seed"])
_show(
    User,
    "username real_name roll_number team is_staff is_active",
    search_fields=["username", "real_name", "roll_number"],
    exclude=["password"],
)
