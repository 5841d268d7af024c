from django.urls import path

from callbreak_platform.pages.shows import views

urlpatterns = [
    path("seasons/<int:season_id>/show/", views.show, name="show"),
    path("seasons/<int:season_id>/show/now.json", views.frame, name="show-frame"),
    path("seasons/<int:season_id>/show/remote/", views.remote, name="show-remote"),
    path("seasons/<int:season_id>/show/start/", views.start, name="show-start"),
    path("seasons/<int:season_id>/show/pace/", views.pace, name="show-pace"),
    path("seasons/<int:season_id>/show/skip/", views.skip, name="show-skip"),
]
