"""The site as an ASGI application. docs/architecture.md describes it."""

from collections.abc import Callable

from callbreak_platform.hosting.sockets import LimitUnreadAnswers
from callbreak_platform.hosting.threads import DjangoOnThreads
from callbreak_platform.middleware.bodies import LimitBodies
from callbreak_platform.middleware.streams import Streams
from callbreak_platform.web.asgi import App
from callbreak_platform.web.page_cache import PageCache

# A request passes through these from first to last, and then reaches Django.
WRAPPERS: list[Callable[[App], App]] = [
    LimitUnreadAnswers,
    LimitBodies,
    Streams,
    PageCache,
]


def make_application() -> App:
    """For one process and one event loop."""
    application: App = DjangoOnThreads()
    for wrap in reversed(WRAPPERS):
        application = wrap(application)
    return application
