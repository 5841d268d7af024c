"""The first step of the commands that run a site. Local commands never load Django."""

import sys

from callbreak_sandbox.errors import InputError


def start_site() -> None:
    if sys.platform != "linux":
        raise InputError("A site runs on Linux only. The other commands work here.")
    from callbreak_platform.startup import start_django

    start_django()
