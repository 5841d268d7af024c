"""Keeps what a trial of the host has found, since a trial is slow."""

import functools
import time
from collections.abc import Callable
from typing import Any, TypeVar

RETRY_S = 60

Found = TypeVar("Found")


def kept_unless(
    failed: Callable[[Any], object],
) -> Callable[[Callable[[], Found]], Callable[[], Found]]:
    """A failure is kept for RETRY_S only. The host may have been busy, or be mended by now."""

    def decorate(trial: Callable[[], Found]) -> Callable[[], Found]:
        last: tuple[Found, float] | None = None

        @functools.wraps(trial)
        def found() -> Found:
            nonlocal last
            if last is None or (failed(last[0]) and time.monotonic() - last[1] >= RETRY_S):
                last = trial(), time.monotonic()
            return last[0]

        return found

    return decorate
