"""What a bot may use in a match."""

import msgspec

# The least and the most that each limit can be set to.
RANGES = {"startup_ms": (1, 600_000), "round_ms": (1, 600_000), "memory_mib": (1, 65_536)}


class Limits(msgspec.Struct, frozen=True):
    startup_ms: int = 15_000
    round_ms: int = 2_000
    memory_mib: int = 1024

    def __post_init__(self) -> None:
        for key, (low, high) in RANGES.items():
            value = getattr(self, key)
            if not low <= value <= high:
                raise ValueError(f"{key} is {value}, but must be from {low} to {high}")
