"""A program in namespaces of its own.

    this process
    └─ the holder               a shell that only waits; the kernel kills it when this process ends
       └─ bubblewrap            outside; dies with the holder
          └─ init               a shell, process 1 inside; dies with bubblewrap, and all die with it
             └─ the program
                └─ its helpers

Three pipes carry the program's standard streams, and a fourth brings "ready" from the shell. All
that is inside stays in init's process group.

If bubblewrap dies while it builds, its child waits for it for ever. So the holder is tied to this
process, by a fifth pipe, only once the sandbox is ready. Until then, a sandbox whose watcher has
gone is built to the end, finds no input, and ends itself.
"""

import os
import resource
import signal
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.namespaces.bubblewrap import (
    LIFELINE_FD,
    NOBODY,
    OUTPUT_FD,
    command_line,
)
from callbreak_sandbox.isolation.output import copy_out
from callbreak_sandbox.isolation.sandbox import SETUP_S, Streams, Tree, exit_of
from callbreak_sandbox.isolation.view import SHARED_AT, core_bytes, working_folder_for
from callbreak_sandbox.linux.calls import (
    acting_as,
    making_files_as,
    memfd_create,
    pidfd_open,
    pidfd_send_signal,
)
from callbreak_sandbox.linux.descriptors import (
    above_wiring,
    closed_with,
    kill_on_hangup,
    open_pipe,
    readable,
    spawn,
)
from callbreak_sandbox.linux.proc import read_proc
from callbreak_sandbox.processes import Exit, Launch

# The holder, bubblewrap, init and the program.
_LEAST_PROCESSES = 4


class NamespaceSandbox:
    def __init__(self, launch: Launch, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._init_fd: int | None = None
        self._status: int | None = None
        self._folder, self._core_bytes = working_folder_for(launch), core_bytes()
        with ExitStack() as theirs:
            their_input, our_input = open_pipe(theirs, cleanup)
            our_output, their_output = open_pipe(cleanup, theirs)
            our_errors, their_errors = open_pipe(cleanup, theirs)
            self.streams = Streams(our_input, our_output, our_errors)
            self._report, their_report = open_pipe(cleanup, theirs)
            self._lifeline, _ = open_pipe(cleanup, cleanup)
            wiring = {0: their_input, 1: their_report, 2: their_errors}
            wiring |= {OUTPUT_FD: their_output, LIFELINE_FD: self._lifeline}

            def hand_over(content: bytes) -> int:
                file = closed_with(theirs, above_wiring(memfd_create("file")))
                if os.pwrite(file, content, 0) != len(content):
                    raise SandboxError("The host has no memory left for a program's files.")
                wiring[file] = file
                return file

            # No environment, or the program could read it from init.
            self.pid = spawn(command_line(launch, self._folder, hand_over), wiring, {})

    def wait_until_ready(self) -> Tree | None:
        report = b""
        while not report.endswith(b"ready\n"):
            chunk = os.read(self._report, 4096) if readable(self._report, SETUP_S) else b""
            if not chunk:
                return None
            report += chunk
        kill_on_hangup(self._lifeline, self.pid)
        # So far each has one child, and the last is the program.
        line = [self.pid]
        while children := read_proc(f"/proc/{line[-1]}/task/{line[-1]}/children").split():
            line.append(int(children[0]))
        if len(line) < _LEAST_PROCESSES:
            raise SandboxError("The sandbox was killed as it started.")
        init, main = line[-2:]
        self._init, self._init_fd = init, closed_with(self._cleanup, pidfd_open(init))
        with acting_as(NOBODY if os.geteuid() == 0 else None):
            for pid in (init, main):  # A shell can set this only in whole blocks.
                resource.prlimit(pid, resource.RLIMIT_CORE, (self._core_bytes, self._core_bytes))
        self._scratch = closed_with(self._cleanup, os.open(f"/proc/{main}/root/tmp", os.O_RDONLY))
        home = closed_with(self._cleanup, os.open(f"/proc/{main}/root/bot", os.O_RDONLY))
        self._fill(home)
        return Tree(init, main, group=init, file_systems=(self._scratch, home), own_network=True)

    def _fill(self, home: int) -> None:
        """The program has not started, so nothing in the folder can lead this astray."""
        owner = os.fstat(home)
        # The file system knows no other user, not even root.
        as_owner = partial(making_files_as, owner.st_uid, owner.st_gid)
        self._folder.fill(f"/proc/self/fd/{home}", SHARED_AT, as_owner)

    def is_alive(self) -> bool:
        return self._init_fd is not None and not readable(self._init_fd, 0)

    def update_proc(self) -> None:
        """Its /proc is the kernel's own."""

    def signal_all(self, number: signal.Signals) -> None:
        if self.is_alive():
            with suppress(ProcessLookupError):
                os.killpg(self._init, number)

    def wait_for_exit(self, timeout_s: float) -> Exit | None:
        if self._status is None:
            handle = pidfd_open(self.pid)
            ended = readable(handle, timeout_s)
            os.close(handle)
            if not ended:
                return None
            self._status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        if self._status < 0:
            # Nothing inside can signal the holder.
            raise SandboxError(f"The sandbox {Exit(None, -self._status)} from outside.")
        return exit_of(self._status)

    def collect(self, into: Path, max_bytes: int) -> bool:
        self._wait_until_empty()
        return copy_out(self._scratch, into, max_bytes)

    def kill(self) -> None:
        # Killed half-built, bubblewrap could leave its child.
        if self._init_fd is not None:
            with suppress(ProcessLookupError):
                pidfd_send_signal(self._init_fd, signal.SIGKILL)

    def _wait_until_empty(self) -> None:
        """The kernel lets init go only after every other process inside."""
        if self._init_fd is not None:
            readable(self._init_fd, SETUP_S)

    def wait_until_gone(self) -> None:
        self._wait_until_empty()
        with suppress(SandboxError):
            self.wait_for_exit(5)
        if self._status is None:
            os.killpg(self.pid, signal.SIGKILL)
            self._status = os.waitpid(self.pid, 0)[1]
