from django.urls import path

from callbreak_platform.pages.home import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.healthz, name="healthz"),
    path("organise/", views.organise, name="organise"),
]
