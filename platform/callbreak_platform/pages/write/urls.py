from django.urls import path
from django.views.generic import RedirectView

urlpatterns = [path("write/", RedirectView.as_view(url="/docs/tutorial/"), name="write")]
