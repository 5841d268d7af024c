"""Starts a process with chosen descriptors, and waits on them."""

import fcntl
import os
import select
import signal
from contextlib import ExitStack, suppress
from typing import Any

# A child can be given files under the numbers up to this one.
_LAST_WIRED = 5
_SIGNALS = signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}


def readable(file: int, timeout_s: float) -> bool:
    poll = select.poll()
    poll.register(file, select.POLLIN)
    return bool(poll.poll(timeout_s * 1000))


def above_wiring(file: int) -> int:
    """The same file, under a number that the child's wiring will not overwrite."""
    if file > _LAST_WIRED:
        return file
    try:
        return fcntl.fcntl(file, fcntl.F_DUPFD_CLOEXEC, _LAST_WIRED + 1)
    finally:
        os.close(file)


def closed_with(stack: ExitStack, file: int) -> int:
    stack.callback(os.close, file)
    return file


def open_pipe(reading: ExitStack, writing: ExitStack) -> tuple[int, int]:
    """The end for reading and the end for writing. Each is closed with its stack."""
    reader, writer = map(closed_with, (reading, writing), map(above_wiring, os.pipe()))
    os.fchmod(reader, 0o666)  # Or the program, as another user, could not open /dev/stdin.
    return reader, writer


def kill_on_hangup(pipe: int, group: int) -> None:
    """Has the kernel kill a process group when the pipe's other end closes, or is used."""
    fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
    fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


def spawn(
    line: list[str], wiring: dict[int, int], environment: dict[str, str], own_session: bool = False
) -> int:
    """subprocess cannot give the child a file as number 3, and a shell can name none above 9."""
    actions: list[tuple[int, ...]] = []
    for file in map(int, os.listdir("/proc/self/fd")):
        with suppress(OSError):
            if file > _LAST_WIRED and os.get_inheritable(file):
                actions.append((os.POSIX_SPAWN_CLOSE, file))
    actions += [(os.POSIX_SPAWN_DUP2, ours, theirs) for theirs, ours in wiring.items()]
    # A process group of its own keeps Ctrl-C from it.
    group: dict[str, Any] = {"setsid": True} if own_session else {"setpgroup": 0}
    return os.posix_spawn(
        line[0], line, environment, file_actions=actions, setsigdef=_SIGNALS, setsigmask=(), **group
    )
