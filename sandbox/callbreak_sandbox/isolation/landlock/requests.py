"""Sends requests to this process's starter, which is started when it is first needed."""

import atexit
import marshal
import os
import socket
import sys
import threading
from contextlib import ExitStack, suppress

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.landlock import starter
from callbreak_sandbox.linux.calls import pidfd_open
from callbreak_sandbox.linux.descriptors import above_wiring, readable, spawn


class _Line:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None

    def send(self, request: starter.Request, files: starter.Files) -> None:
        message = marshal.dumps(request)
        if len(message) > starter.MAX_REQUEST_BYTES:
            raise SandboxError("The sandbox did not start: its command is too long.")
        with self._lock:
            try:
                socket.send_fds(self._socket or self._open(), [message], files)
            except ConnectionError:  # The starter has been killed.
                self.close()
                socket.send_fds(self._open(), [message], files)

    def _open(self) -> socket.socket:
        ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        with ExitStack() as stack:
            requests = above_wiring(theirs.detach())
            stack.callback(os.close, requests)
            nowhere = above_wiring(os.open(os.devnull, os.O_RDWR))
            stack.callback(os.close, nowhere)
            # Some builds of Python cannot start without this.
            needed = {name: os.environ[name] for name in os.environ.keys() & {"LD_LIBRARY_PATH"}}
            line = [sys.executable, "-I", "-S", starter.__file__]
            self._pid = spawn(line, {0: requests, 1: nowhere, 2: nowhere}, needed)
        self._socket = ours
        return ours

    def close(self) -> None:
        """Waits for the starter, since a container may have nobody else to reap it."""
        if self._socket:
            self._socket.close()
            self._socket = None
            with suppress(ChildProcessError, ProcessLookupError):
                handle = pidfd_open(self._pid)
                readable(handle, 1)
                os.close(handle)
                os.waitpid(self._pid, os.WNOHANG)

    def forget(self) -> None:
        """A forked process starts its own."""
        if self._socket:
            self._socket.close()
        self._lock, self._socket = threading.Lock(), None


_line = _Line()
atexit.register(_line.close)
os.register_at_fork(after_in_child=_line.forget)
send = _line.send
