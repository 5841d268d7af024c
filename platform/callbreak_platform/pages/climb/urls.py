from django.urls import path

from callbreak_platform.pages.climb import views

urlpatterns = [path("lessons/<slug:name>/", views.lesson_page, name="lesson")]
