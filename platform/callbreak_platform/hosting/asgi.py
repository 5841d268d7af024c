"""The site as an ASGI application. docs/hosting.md describes it."""

import gc
from collections.abc import Callable

from callbreak_platform.startup import start_django

start_django()

# These need Django to be up.
from callbreak_platform.hosting.handler import Handler  # noqa: E402
from callbreak_platform.middleware.asgi import App  # noqa: E402
from callbreak_platform.middleware.bodies import ShareDiskAmongBodies, refuse_bodies_unread  # noqa: E402
from callbreak_platform.middleware.page_copies import PageCopies  # noqa: E402
from callbreak_platform.middleware.streams import Streams  # noqa: E402
from callbreak_platform.tables.clocks import start_clocks  # noqa: E402

# A request passes through these from first to last, and then reaches Django.
WRAPPERS: list[Callable[[App], App]] = [
    refuse_bodies_unread,
    ShareDiskAmongBodies,
    Streams,
    PageCopies,
]

application: App = Handler()
for wrap in reversed(WRAPPERS):
    application = wrap(application)

# All that is loaded by now stays for good, so the collector need not pause to look through it.
gc.freeze()


def start_serving() -> App:
    """What each web process calls once."""
    start_clocks()
    return application
