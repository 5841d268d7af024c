from django.urls import path

from callbreak_platform.pages.ladder import views

urlpatterns = [
    path("leaderboard/", views.leaderboard_page, name="leaderboard"),
    path("organise/ladder/", views.new_ladder, name="new-ladder"),
    path("bots/<int:bot_id>/challenge/", views.challenge, name="challenge"),
    path("bots/<int:bot_id>/void/", views.void_bot, name="void-bot"),
    path("sets/<int:set_id>/void/", views.void_set, name="void-set"),
]
