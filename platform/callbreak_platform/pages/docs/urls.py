from django.urls import path

from callbreak_platform.pages.docs import views

urlpatterns = [
    path("docs/", views.guide_list, name="guides"),
    path("docs/<slug:name>/", views.guide, name="guide"),
    path("docs/images/<str:name>", views.guide_image, name="guide-image"),
    path("api/docs/", views.api_page, name="api-reference"),
]
