from django.contrib import admin
from django.urls import include, path

from callbreak_platform.api.operations import MetricsView

urlpatterns = [
    # First, or each move at a live table would be tried against every page's address.
    path("api/v1/", include("callbreak_platform.api.urls")),
    path("", include("callbreak_platform.pages.urls")),
    path("metrics", MetricsView.as_view(), name="metrics"),
    path("admin/", admin.site.urls),
]
