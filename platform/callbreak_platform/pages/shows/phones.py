"""The address at which the room's phones can follow a show."""

from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

# A code for more is too fine to scan across a room.
MAX_ADDRESS_LENGTH = 300


def for_phones(request: HttpRequest, path: str) -> dict[str, str]:
    """Empty if the only address that is known leads a phone to itself."""
    for site in filter(None, (settings.SITE_URL, request.build_absolute_uri("/")[:-1])):
        if len(site) < MAX_ADDRESS_LENGTH and not _is_own_machine(urlsplit(site).hostname or ""):
            return {"address": urlsplit(site).netloc + path, "qr_code": _qr_code(site + path)}
    return {}


def _is_own_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.split(".")[-1] == "localhost"


@lru_cache(maxsize=32)
def _qr_code(address: str) -> SafeString:
    code = segno.make_qr(address)
    return mark_safe(code.svg_inline(omitsize=True, svgclass="qr", lineclass=None, light="white"))
