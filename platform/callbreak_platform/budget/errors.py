"""The two ways in which a request that is in order can still be refused."""

import math

from callbreak_arena.errors import InputError


class LimitError(InputError):
    """The same request can work later. `retry_after` is in seconds."""

    status: int

    def __init__(self, message: str, retry_after: float = 60) -> None:
        super().__init__(message)
        self.retry_after = max(math.ceil(retry_after), 1)


class TooManyError(LimitError):
    """This person, address or team has had its share."""

    status = 429


class FullError(LimitError):
    """The site has no room just now."""

    status = 503
