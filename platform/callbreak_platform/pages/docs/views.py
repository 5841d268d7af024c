"""The rules, the guides and the API's reference."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.static import serve

from callbreak_platform.pages.docs.api_reference import api_reference
from callbreak_platform.pages.docs.guides import FOLDER, guides
from callbreak_platform.pages.docs.search import MAX_QUERY_LENGTH, search


def guide_list(request: HttpRequest) -> HttpResponse:
    if query := request.GET.get("q", "")[:MAX_QUERY_LENGTH].strip():
        return render(request, "docs/results.html", {"query": query, "results": search(query)})
    return render(request, "docs/guides.html", {"guides": guides().values()})


def guide(request: HttpRequest, name: str) -> HttpResponse:
    if name not in guides():
        raise Http404
    return render(
        request, "docs/guide.html", {"guide": guides()[name], "guides": guides().values()}
    )


def guide_image(request: HttpRequest, name: str) -> HttpResponseBase:
    return serve(request, name, str(FOLDER / "images"))


def api_page(request: HttpRequest) -> HttpResponse:
    return render(request, "docs/api.html", {"reference": api_reference()})
