"""Keeps this process's inits. Each serves one sandbox at a time, and is slow to start."""

import atexit
import marshal
import os
import socket
import sys
from contextlib import ExitStack, suppress

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.landlock import init
from callbreak_sandbox.linux.calls import pidfd_open
from callbreak_sandbox.linux.descriptors import above_wiring, closed_with, readable, spawn

_MOST_IDLE = 8


class Init:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with ExitStack() as stack:
            requests = closed_with(stack, above_wiring(theirs.detach()))
            nowhere = closed_with(stack, above_wiring(os.open(os.devnull, os.O_RDWR)))
            # Some builds of Python cannot start without this.
            needed = {name: os.environ[name] for name in os.environ.keys() & {"LD_LIBRARY_PATH"}}
            line = [sys.executable, "-I", "-S", init.__file__]
            self.pid = spawn(line, {0: requests, 1: nowhere, 2: nowhere}, needed, own_session=True)

    def is_alive(self) -> bool:
        """It never writes, so there is something to read only when it has gone."""
        return not readable(self._socket.fileno(), 0)

    def send(self, request: init.Request, files: init.Files) -> None:
        message = marshal.dumps(request)
        if len(message) > init.MAX_REQUEST_BYTES:
            raise SandboxError("The sandbox did not start: its command is too long.")
        socket.send_fds(self._socket, [message], files)

    def hang_up(self) -> None:
        self._socket.close()

    def close(self) -> None:
        """Waits for it, since a container may have nobody else to reap it."""
        self.hang_up()
        with suppress(ChildProcessError, ProcessLookupError):
            handle = pidfd_open(self.pid)
            readable(handle, 5)
            os.close(handle)
            os.waitpid(self.pid, os.WNOHANG)


_idle: list[Init] = []


def take() -> Init:
    with suppress(IndexError):
        while not (found := _idle.pop()).is_alive():
            found.close()
        return found
    return Init()


def give_back(used: Init) -> None:
    """Only one whose last sandbox is known to be empty."""
    if len(_idle) < _MOST_IDLE:
        _idle.append(used)
    else:
        used.close()


def _close_all() -> None:
    while _idle:
        _idle.pop().close()


def _forget_all() -> None:
    """A forked process starts its own."""
    while _idle:
        _idle.pop().hang_up()


atexit.register(_close_all)
os.register_at_fork(after_in_child=_forget_all)
