from django.urls import path

from callbreak_platform.pages.docs import views as guide_views
from callbreak_platform.pages.home import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.healthz, name="healthz"),
    path("organise/", views.organise, name="organise"),
    path("docs/", guide_views.guide_list, name="guides"),
    path("docs/<slug:name>/", guide_views.guide, name="guide"),
    path("docs/images/<str:name>", guide_views.guide_image, name="guide-image"),
    path("api/docs/", guide_views.api_page, name="api-reference"),
]
