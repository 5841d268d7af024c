from django.urls import path

from callbreak_platform.pages.write import views

urlpatterns = [
    path("write/", views.write, name="write"),
    path("write/versions/<int:version_id>/", views.progress, name="write-progress"),
]
