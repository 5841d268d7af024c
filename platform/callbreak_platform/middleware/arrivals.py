"""Stamps a request when its last byte arrives. `seasons/arrivals.py` is the other end."""

import logging
import threading
import time
import uuid
from datetime import datetime

from django.db import close_old_connections

from callbreak_platform.jobs import clock
from callbreak_platform.outages import OUTAGES
from callbreak_platform.seasons.arrivals import Arrival, current_arrival, report
from callbreak_platform.web.asgi import App, Message, Receive, Scope, Send

REPORT_SECONDS = 0.5

logger = logging.getLogger(__name__)


class StampArrivals:
    """It goes before anything that makes a request wait, and what follows reads the body at once.

    A body that is still arriving has no stamp, so a slow sender holds nothing open.
    """

    def __init__(self, app: App) -> None:
        self.app = app
        self.name = uuid.uuid4().hex
        self._unanswered: dict[Arrival, datetime] = {}
        self._lock = threading.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method", "GET") in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        arrival = Arrival()

        async def receive_and_stamp() -> Message:
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                with self._lock:
                    arrival.at = self._unanswered[arrival] = clock.now()
            return message

        async def answer(message: Message) -> None:
            self._forget(arrival)  # Its work is stored, however slowly the answer is read.
            await send(message)

        token = current_arrival.set(arrival)
        try:
            return await self.app(scope, receive_and_stamp, answer)
        finally:
            self._forget(arrival)
            current_arrival.reset(token)

    def _forget(self, arrival: Arrival) -> None:
        with self._lock:
            self._unanswered.pop(arrival, None)

    def report(self) -> None:
        clock.set_clock()
        with self._lock:
            until = min(self._unanswered.values(), default=clock.now())
        report(self.name, until)

    def start_reporting(self) -> None:
        """On a thread of its own, since it matters most when all the others are busy."""
        threading.Thread(target=self._keep_reporting, name="arrivals", daemon=True).start()

    def _keep_reporting(self) -> None:
        while True:
            try:
                self.report()
            except OUTAGES:
                close_old_connections()  # The pages say that the database is away.
            except Exception:
                logger.exception("Could not report which requests have been answered")
            time.sleep(REPORT_SECONDS)
