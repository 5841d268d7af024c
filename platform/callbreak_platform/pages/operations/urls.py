from django.urls import path

from callbreak_platform.pages.operations import views

urlpatterns = [
    path("organise/operations/", views.operations, name="operations"),
    path("teams/<int:team_id>/cancel-jobs/", views.cancel_jobs, name="cancel-jobs"),
    path("teams/<int:team_id>/suspend/", views.suspend, name="suspend-team"),
    path("account/delete/", views.deletion, name="delete-account"),
]
