from django.urls import path

from callbreak_platform.pages.branding import feed, views

urlpatterns = [
    path("organise/event/", views.change_branding, name="event"),
    path("logo.png", views.logo, name="logo"),
    path("terms/", views.terms, name="terms"),
    path("announcements/", views.announcements, name="announcements"),
    path("announcements/feed.xml", feed.feed, name="feed"),
    path("announcements/new/", views.write, name="new-announcement"),
    path("announcements/<int:announcement_id>/", views.announcement, name="announcement"),
    path("announcements/<int:announcement_id>/change/", views.write, name="change-announcement"),
    path("announcements/<int:announcement_id>/delete/", views.delete, name="delete-announcement"),
    path("seasons/<int:season_id>/description/", views.describe, name="season-description"),
]
