from django.urls import path

from callbreak_platform.operations import api, views

urlpatterns = [
    path("organise/operations/", views.operations, name="operations"),
    path("account/delete/", views.deletion, name="delete-account"),
    path("metrics", api.MetricsView.as_view(), name="metrics"),
]
