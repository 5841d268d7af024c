from django.urls import path

from callbreak_platform.pages.likeness import views

urlpatterns = [
    path("seasons/<int:season_id>/starter/", views.starter, name="season-starter"),
    path("seasons/<int:season_id>/starter/remove/", views.remove_starter, name="remove-starter"),
    path("seasons/<int:season_id>/similar/", views.pairs, name="similar"),
    path("seasons/<int:season_id>/similar/again/", views.again, name="compare-again"),
    path("seasons/<int:season_id>/similar/packages/", views.packages, name="similar-packages"),
    path(
        "seasons/<int:season_id>/similar/groups/<int:group_id>/", views.group, name="similar-group"
    ),
    path(
        "seasons/<int:season_id>/similar/groups/<int:group_id>/starter/",
        views.group_is_starter,
        name="group-is-starter",
    ),
    path(
        "seasons/<int:season_id>/similar/<int:bot_id>/<int:other_id>/",
        views.pair,
        name="similar-pair",
    ),
]
