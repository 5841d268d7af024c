"""The latest announcements as an Atom feed."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed

from callbreak_platform.branding.models import Announcement, Branding
from callbreak_platform.markup import as_html
from callbreak_platform.web.page_cache import revalidated

FEED_LENGTH = 20


@revalidated
def feed(request: HttpRequest) -> HttpResponse:
    name, address = Branding.current().name, request.build_absolute_uri
    atom = Atom1Feed(
        name,
        address(reverse("announcements")),
        "",
        author_name=name,
        feed_url=address(request.path),
    )
    for each in Announcement.objects.all()[:FEED_LENGTH]:
        link = address(each.get_absolute_url())
        times = {"pubdate": each.created_at, "updateddate": each.updated_at}
        atom.add_item(each.title, link, as_html(each.text), unique_id=link, **times)  # type: ignore[arg-type]
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)
