from django.urls import path

from callbreak_platform.pages.bots import download_views, views
from callbreak_platform.pages.bots.authors_wheel import WHEEL_NAME

urlpatterns = [
    path("bots/", views.bot_list, name="bots"),
    path("bots/mine/", views.my_bots, name="my-bots"),
    path("bots/<int:bot_id>/", views.bot_page, name="bot"),
    path("bots/<int:bot_id>/upload/", views.new_version, name="new-version"),
    path("bots/<int:bot_id>/rename/", views.rename, name="rename-bot"),
    path("bots/<int:bot_id>/delete/", views.delete, name="delete-bot"),
    path("bots/<int:bot_id>/retire/", views.retire, name="retire"),
    path("bots/<int:bot_id>/versions/<int:number>/activate/", views.activate, name="activate"),
    path("download/<slug:language>-starter.zip", download_views.starter, name="starter"),
    path(f"download/{WHEEL_NAME}", download_views.wheel, name="wheel"),
]
