from django.urls import path

from callbreak_platform.pages.matches import views

urlpatterns = [
    path("matches/", views.match_list, name="matches"),
    path("matches/<int:match_id>/", views.match_page, name="match"),
    path("matches/<int:match_id>/story.json", views.story, name="story"),
    path("matches/<int:match_id>/private.json", views.private_story, name="private-story"),
    path("matches/<int:match_id>/page.html", views.saved_page, name="saved-page"),
    path("sets/<int:set_id>/", views.set_page, name="set"),
    path("sets/<int:set_id>/retry/", views.retry, name="retry-set"),
]
