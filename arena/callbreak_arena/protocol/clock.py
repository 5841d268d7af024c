"""The time that each move of a deal took, and what each seat has left."""

from callbreak_arena.protocol.limits import Limits


class DealClock:
    """A move is known by its seat and its trick, which is None for a call.

    It counts whole microseconds, as a replay records them, so that a request rebuilt from a replay
    has the very same `time_left_ms`.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._left_us = [limits.round_ms * 1000] * 4
        self._spent_ms: dict[tuple[int, int | None], float] = {}

    def charge(self, seat: int, trick: int | None, ms: float) -> None:
        spent_us = round(ms * 1000)
        self._left_us[seat] -= spent_us
        self._spent_ms[seat, trick] = spent_us / 1000

    def left_ms(self, seat: int) -> float:
        return max(self._left_us[seat], 0) / 1000

    def times(self, trick: int | None, first_seat: int = 0) -> list[float | None] | None:
        """The four times of a trick or of the calls, or None if none of them was timed."""
        times = [self._spent_ms.get(((first_seat + step) % 4, trick)) for step in range(4)]
        return None if times.count(None) == 4 else times

    def copy(self) -> "DealClock":
        twin = DealClock(self._limits)
        twin._left_us, twin._spent_ms = self._left_us.copy(), self._spent_ms.copy()
        return twin
