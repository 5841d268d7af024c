"""What every kind of isolation must provide. None of them counts time or memory."""

import signal
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from callbreak_sandbox.processes import Exit, Launch

# How long the host may take to set a sandbox up, or to take it down.
SETUP_S = 60


class Streams(NamedTuple):
    """One end of each pipe for a program's standard streams."""

    input: int
    output: int
    errors: int


class Tree(NamedTuple):
    """What metering needs to know of a sandbox."""

    # The program's parent. It adopts orphans, and leads a session that nothing can leave.
    init: int
    main: int
    # The process group, which nothing can leave either.
    group: int
    # Where the program can write, and no other can: descriptors of whole file systems, or of
    # folders on a shared disk.
    file_systems: tuple[int, ...] = ()
    folders: tuple[int, ...] = ()
    own_network: bool = False
    # The id that the watcher must take to look into its processes or move them, if there is one.
    user: int | None = None


def exit_of(status: int) -> Exit:
    """A signal is a negative status, or comes as a shell reports it."""
    if status < 0 or 128 < status <= 128 + signal.SIGRTMAX:
        return Exit(None, -status if status < 0 else status - 128)
    return Exit(status, None)


class Sandbox(Protocol):
    """One confined program. It starts on a first line of input, and ends if none comes."""

    # The watcher's ends.
    streams: Streams

    @property
    def pid(self) -> int:
        """The outermost process."""

    def wait_until_ready(self) -> Tree | None:
        """None if it could not be set up. The reason is then on its standard error."""

    def is_alive(self) -> bool:
        """Once it is not, the numbers of its processes may be given to strangers."""

    def update_proc(self) -> None:
        """Brings what the program can read of its own time and memory up to date."""

    def signal_all(self, number: signal.Signals) -> None: ...

    def wait_for_exit(self, timeout_s: float) -> Exit | None: ...

    def collect(self, into: Path, max_bytes: int) -> bool:
        """After `kill`, copies the ordinary files of tmp/out/. False if they are too large."""

    def kill(self) -> None:
        """Does nothing before it is ready. Until then, close its input to end it."""

    def wait_until_gone(self) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Isolation:
    title: str
    # Begins to set a sandbox up, and does not wait. The stack frees what the sandbox holds.
    start: Callable[[Launch, ExitStack], Sandbox]
    # What this host lacks for it, and how to get that. None if nothing is known to be missing.
    missing_part: Callable[[], str | None]
    # What to do about the error with which a sandbox failed to start.
    advice: Callable[[str], str]
