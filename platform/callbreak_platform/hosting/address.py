"""Where the site listens, and the address that people are given for it."""

import errno
import ipaddress
import socket

from django.conf import settings

from callbreak_sandbox.errors import InputError

DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None


def is_local(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def host_of(listener: socket.socket) -> str:
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.is_unspecified:
        return socket.gethostname()
    return f"[{address}]" if address.version == 6 else str(address)


def remember_address(listener: socket.socket) -> None:
    """Notes the address in the data folder, so that `callbreak admin` can print whole links."""
    address = f"http://{host_of(listener)}:{listener.getsockname()[1]}"
    (settings.DATA_FOLDER / "address").write_text(address)


def site_address() -> str:
    noted = settings.DATA_FOLDER / "address"
    return settings.SITE_URL or (noted.read_text() if noted.exists() else DEFAULT_ADDRESS)
