from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.routers import SimpleRouter

from callbreak_platform.api import users as accounts_api
from callbreak_platform.api import teams as teams_api
from callbreak_platform.api.bots.views import BotViewSet
from callbreak_platform.api.ladder import views as ladder_api
from callbreak_platform.api.matches.views import MatchViewSet, SetViewSet
from callbreak_platform.api.operations import DeletionView
from callbreak_platform.api.seasons.views import SeasonViewSet
from callbreak_platform.api.seasons.entry_views import EntryViewSet

# The admin signs in through the site's own page, which has the rate limits.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = "Call Break Arena"

# YAML, or JSON for whoever asks for it.
schema = SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation)

router = SimpleRouter(use_regex_path=False)
router.register("bots", BotViewSet, "api-bot")
router.register("matches", MatchViewSet, "api-match")
router.register("sets", SetViewSet, "api-set")
router.register("leaderboard", ladder_api.LeaderboardViewSet, "api-leaderboard")
router.register("ladders", ladder_api.LadderViewSet, "api-ladder")
router.register("seasons", SeasonViewSet, "api-season")
router.register("seasons/<int:season_id>/entries", EntryViewSet, "api-entry")
router.register("teams", teams_api.TeamViewSet, "api-team")
router.register("users", accounts_api.UserViewSet, "api-user")
router.register("challenges", ladder_api.ChallengeViewSet, "api-challenge")

api = [
    path("schema/", schema, name="api-schema"),
    path("me/", accounts_api.MeView.as_view(), name="api-me"),
    path("me/delete/", DeletionView.as_view(), name="api-delete-account"),
    path("policy/", accounts_api.PolicyView.as_view(), name="api-policy"),
    *router.urls,
]

urlpatterns = [
    path("", include("callbreak_platform.pages.urls")),
    path("", include("callbreak_platform.pages.accounts.urls")),
    path("", include("callbreak_platform.pages.bots.urls")),
    path("", include("callbreak_platform.pages.matches.urls")),
    path("", include("callbreak_platform.pages.ladder.urls")),
    path("", include("callbreak_platform.pages.seasons.urls")),
    path("", include("callbreak_platform.pages.operations.urls")),
    path("api/v1/", include(api)),
    path("admin/", admin.site.urls),
]
