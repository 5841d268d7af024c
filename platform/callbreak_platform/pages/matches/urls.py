from django.urls import path

from callbreak_platform.pages.matches import preview, views

urlpatterns = [
    path("matches/", views.match_list, name="matches"),
    path("matches/<int:match_id>/", views.match_page, name="match"),
    path("matches/<int:match_id>/story.json", views.story, name="story"),
    path("matches/<int:match_id>/private.json", views.private_story, name="private-story"),
    path("matches/<int:match_id>/page.html", views.saved_page, name="saved-page"),
    path("matches/<int:match_id>/result.png", preview.picture, name="match-picture"),
    path("sets/<int:set_id>/", views.set_page, name="set"),
    path("sets/<int:set_id>/retry/", views.retry, name="retry-set"),
]
