"""Decides which of the waiting requests get a thread.

A request passes through a few lines, from the narrowest to the widest, and each lets only some go
on at once. So however many requests one person sends, few of them stand ahead of anyone else's.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from ctypes import c_double
from mmap import mmap
from weakref import WeakValueDictionary

from callbreak_platform.turns import RecentUse
from callbreak_platform.web.asgi import Scope, header, sender_of

THREADS = 12
# A whole classroom may share one address.
THREADS_FOR_ONE_ADDRESS = 8
# A kind of page is such as /matches/N/. A rush on one does not hold up the others.
THREADS_FOR_ONE_KIND = 4
THREADS_FOR_ONE_PERSON_AND_KIND = 2
# Python runs one thread at a time, and an upload waits for its turn again after every query. Beside
# many readers it would take so long that it could miss a deadline.
READS_BESIDE_A_RUSH = 2
# For the same reason, a busy person slows the others however many threads are free. So while others
# are about, they have one thread, and before each request they rest as long as their last one took.
BUSY_SECONDS, OF_THE_LAST = 1, 10
OTHERS_ARE_ABOUT_SECONDS = 2
LONGEST_REST_SECONDS = 0.25

# The web processes are forked, so they share this memory, as they share the cores and the database.
_others_until = c_double.from_buffer(mmap(-1, 8))


class Admission:
    def __init__(self) -> None:
        self._lines: WeakValueDictionary[object, asyncio.Semaphore] = WeakValueDictionary()
        self._writes = 0
        self._use = RecentUse(OF_THE_LAST)

    @asynccontextmanager
    async def turn(self, scope: Scope) -> AsyncIterator[None]:
        kind, address = re.sub(r"\d+", "", scope["path"]), sender_of(scope)
        # Nobody has checked these yet, so they only tell apart those who share an address.
        person = (hash((address, header(scope, b"authorization") or header(scope, b"cookie"))),)
        is_write = scope["method"] not in ("GET", "HEAD")
        async with AsyncExitStack() as places:

            async def pass_line(width: int, *name: object) -> None:
                line = self._lines.setdefault(name, asyncio.Semaphore(width))
                await places.enter_async_context(line)

            await pass_line(THREADS_FOR_ONE_PERSON_AND_KIND, "person", person, kind)
            if self._use.of(person)[0] < BUSY_SECONDS:
                _others_until.value = time.monotonic() + OTHERS_ARE_ABOUT_SECONDS
            elif time.monotonic() < _others_until.value:
                await pass_line(1, "busy person", person)
                await asyncio.sleep(min(self._use.last(person), LONGEST_REST_SECONDS))
            if is_write:
                self._writes += 1
                places.callback(self._end_write)
            await pass_line(THREADS_FOR_ONE_KIND, "address and kind", address, kind)
            await pass_line(THREADS_FOR_ONE_ADDRESS, "address", address)
            await pass_line(THREADS_FOR_ONE_KIND, "kind", kind)
            if not is_write and self._writes > THREADS_FOR_ONE_KIND:
                await pass_line(READS_BESIDE_A_RUSH, "reads")
            await pass_line(THREADS, "all")
            began = time.monotonic()
            places.callback(lambda: self._use.add(person, time.monotonic() - began))
            yield

    def _end_write(self) -> None:
        self._writes -= 1
