from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

_PACKED = ("application/zip", "application/octet-stream")


class CompressionMiddleware(GZipMiddleware):
    """Leaves alone what is packed already."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Type") in _PACKED:
            return response
        return super().process_response(request, response)
