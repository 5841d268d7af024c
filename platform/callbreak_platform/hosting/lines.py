"""Decides which of the waiting requests get a thread."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

# Each kind of address has its own line, so that a rush on one does not hold up the others.
THREADS_FOR_ONE_KIND = 4
# Python runs one thread at a time, and an upload waits for its turn again after every query. Beside
# many readers it would take so long that it could miss a deadline.
READS_BESIDE_A_RUSH = 2


class Lines:
    def __init__(self) -> None:
        self._by_kind: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._reads = asyncio.Semaphore(READS_BESIDE_A_RUSH)
        self._writes = 0

    @asynccontextmanager
    async def turn(self, method: str, path: str) -> AsyncIterator[None]:
        kind, is_write = re.sub(r"\d+", "", path), method not in ("GET", "HEAD")
        line = self._by_kind.setdefault(kind, asyncio.Semaphore(THREADS_FOR_ONE_KIND))
        self._writes += is_write
        try:
            async with line, AsyncExitStack() as stack:
                if not is_write and self._writes > THREADS_FOR_ONE_KIND:
                    await stack.enter_async_context(self._reads)
                yield
        finally:
            self._writes -= is_write
