"""What every kind of isolation must provide. None of them counts time or memory."""

import signal
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from callbreak_sandbox.processes import Exit, Launch


class Streams(NamedTuple):
    """The program's ends of the pipes for its standard streams."""

    input: int
    output: int
    errors: int


class Tree(NamedTuple):
    """What metering needs to know of a sandbox."""

    # The program's parent. It adopts orphans, and leads a process group that nothing can leave.
    init: int
    main: int
    # A descriptor of each file system that the program can write to, and no other program can.
    scratch: tuple[int, ...]


class Sandbox(Protocol):
    """One confined program. It starts on a first line of input, and ends if none comes."""

    @property
    def pid(self) -> int:
        """The outermost process."""

    def wait_until_ready(self) -> Tree | None:
        """None if it could not be set up. The reason is then on its standard error."""

    def is_alive(self) -> bool:
        """Once it is not, the numbers of its processes may be given to strangers."""

    def signal_all(self, number: signal.Signals) -> None: ...

    def wait_for_exit(self, timeout_s: float) -> Exit | None: ...

    def collect(self, into: Path, max_bytes: int) -> bool:
        """After `kill`, copies the ordinary files of tmp/out/. False if they are too large."""

    def kill(self) -> None:
        """Does nothing before it is ready. Until then, close its input to end it."""

    def wait_until_gone(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Isolation:
    # Begins to set a sandbox up, and does not wait. The stack frees what the sandbox holds.
    start: Callable[[Launch, Streams, ExitStack], Sandbox]
    # What this host lacks for it, and how to get that. None if nothing is known to be missing.
    missing_part: Callable[[], str | None]
    # What to do about the error with which a sandbox failed to start.
    advice: Callable[[str], str]
