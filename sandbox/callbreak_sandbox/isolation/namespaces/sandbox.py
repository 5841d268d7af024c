"""A program in namespaces of its own.

    this process
    └─ bubblewrap            outside; dies with the thread that started it
       └─ init               a shell, process 1 inside; dies with bubblewrap, and all die with it
          └─ the program
             └─ its helpers

Three pipes carry the program's standard streams. A fourth brings init's number from bubblewrap
and "ready" from the shell. All that is inside stays in init's process group.
"""

import os
import re
import signal
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.namespaces.bubblewrap import (
    INFO_FD,
    OUTPUT_FD,
    SHARED_AT,
    command_line,
)
from callbreak_sandbox.isolation.sandbox import Streams, Tree
from callbreak_sandbox.linux.calls import (
    making_files_as,
    memfd_create,
    pidfd_open,
    pidfd_send_signal,
)
from callbreak_sandbox.linux.descriptors import above_wiring, copy_out, open_pipe, readable, spawn
from callbreak_sandbox.linux.proc import read_proc
from callbreak_sandbox.processes import Exit, Launch
from callbreak_sandbox.working_folder import WorkingFolder

_SETUP_S = 60


class NamespaceSandbox:
    def __init__(self, launch: Launch, streams: Streams, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._init_fd: int | None = None
        self._status: int | None = None
        self._folder, program = WorkingFolder(launch), launch.command[0]
        if not (os.path.isabs(program) or self._folder.has_file(program)):
            raise SandboxError(f"The sandbox did not start: {program} cannot be run")
        with ExitStack() as theirs:
            self._report, their_report = open_pipe(cleanup, theirs)
            wiring = {0: streams.input, 1: their_report, 2: streams.errors}
            wiring |= {OUTPUT_FD: streams.output, INFO_FD: their_report}

            def hand_over(content: bytes) -> int:
                file = above_wiring(memfd_create("file"))
                theirs.callback(os.close, file)
                if os.pwrite(file, content, 0) != len(content):
                    raise SandboxError("The host has no memory left for a program's files.")
                wiring[file] = file
                return file

            self.pid = spawn(command_line(launch, self._folder, hand_over), wiring)

    def wait_until_ready(self) -> Tree | None:
        report = b""
        while not report.endswith(b"ready\n"):
            chunk = os.read(self._report, 4096) if readable(self._report, _SETUP_S) else b""
            if not chunk:
                return None
            report += chunk
        self._init = init = int(re.findall(rb'"child-pid": *(\d+)', report)[0])
        self._init_fd = self._keep(pidfd_open(init))
        children = read_proc(f"/proc/{init}/task/{init}/children").split()
        if not children:
            raise SandboxError("The sandbox was killed as it started.")
        main = int(children[0])
        self._scratch = self._keep(os.open(f"/proc/{main}/root/tmp", os.O_RDONLY))
        home = self._keep(os.open(f"/proc/{main}/root/bot", os.O_RDONLY))
        self._fill(home)
        return Tree(init, main, (self._scratch, home))

    def _fill(self, home: int) -> None:
        """The program has not started, so nothing in the folder can lead this astray."""
        owner = os.fstat(home)
        # The file system knows no other user, not even root.
        as_owner = partial(making_files_as, owner.st_uid, owner.st_gid)
        self._folder.fill(f"/proc/self/fd/{home}", SHARED_AT, as_owner)

    def _keep(self, file: int) -> int:
        self._cleanup.callback(os.close, file)
        return file

    def is_alive(self) -> bool:
        return self._init_fd is not None and not readable(self._init_fd, 0)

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
            # Nothing inside can signal bubblewrap.
            raise SandboxError(f"The sandbox {Exit(None, -self._status)} from outside.")
        # This is how a shell reports a signal.
        if 128 < self._status <= 128 + signal.SIGRTMAX:
            return Exit(None, self._status - 128)
        return Exit(self._status, None)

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
            readable(self._init_fd, _SETUP_S)

    def wait_until_gone(self) -> None:
        self._wait_until_empty()
        with suppress(SandboxError):
            self.wait_for_exit(5)
        if self._status is None:
            os.kill(self.pid, signal.SIGKILL)
            self._status = os.waitpid(self.pid, 0)[1]
