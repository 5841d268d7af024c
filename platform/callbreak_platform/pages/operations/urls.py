from django.urls import path

from callbreak_platform.api import operations as api
from callbreak_platform.pages.operations import views

urlpatterns = [
    path("organise/operations/", views.operations, name="operations"),
    path("account/delete/", views.deletion, name="delete-account"),
    path("metrics", api.MetricsView.as_view(), name="metrics"),
]
