from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

_PACKED = ("application/zip", "application/octet-stream")


class CompressionMiddleware(GZipMiddleware):
    """Leaves alone what is packed already, and asynchronous streams such as events.

    Django packs each piece of those as a gzip file of its own, and clients read only the first.
    """

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if getattr(response, "is_async", False) or response.get("Content-Type") in _PACKED:
            return response
        return super().process_response(request, response)
