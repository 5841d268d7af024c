from django.urls import path

from callbreak_platform.pages.operations import views

urlpatterns = [
    path("organise/operations/", views.operations, name="operations"),
    path("account/delete/", views.deletion, name="delete-account"),
]
