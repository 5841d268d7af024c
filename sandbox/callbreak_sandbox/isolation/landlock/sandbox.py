"""A program with a root folder and a user id of its own, under Landlock.

    this process
    └─ init               root, outside the sandbox; leads the session, and adopts orphans
       └─ the program     leads a process group that nothing can leave
          └─ its helpers

This process and init each hold one end of a pipe, the lifeline. If either of them dies, the kernel
kills the program's group.
"""

import os
import resource
import signal
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation import view
from callbreak_sandbox.isolation.landlock import disk, init, inits, mirror, root
from callbreak_sandbox.isolation.landlock.cells import Cell
from callbreak_sandbox.isolation.landlock.proc_files import Figures
from callbreak_sandbox.isolation.output import copy_out
from callbreak_sandbox.isolation.sandbox import SETUP_S, Tree, exit_of
from callbreak_sandbox.isolation.syscalls import compiled_filter
from callbreak_sandbox.linux.calls import pidfd_open
from callbreak_sandbox.linux.descriptors import closed_with, kill_on_hangup, open_pipe, readable
from callbreak_sandbox.processes import MAX_PROCESSES, STACK_MIB, Exit, Launch


class LandlockSandbox:
    def __init__(self, launch: Launch, cleanup: ExitStack) -> None:
        if launch.listens:
            raise SandboxError("The sandbox here (Landlock) cannot give a program a private port.")
        self._cleanup = cleanup
        self._tree: Tree | None = None
        self._exit: Exit | None = None
        self._was_asked = self._is_empty = False
        self._unread = b""
        core_bytes = view.core_bytes()
        disk.check(mirror.HOME)
        folder, shown = view.working_folder_for(launch), mirror.show(launch.paths)
        self._init = inits.take()
        self.pid = self._init.pid
        cleanup.callback(self._let_init_go)  # Last, when the lifeline has been closed.
        self._cell = cell = Cell(cleanup)
        with ExitStack() as theirs:
            root.lay_out(cell, launch, folder, shown)
            self.streams, their_streams = root.open_streams(cell, cleanup, theirs)
            self._report, their_report = open_pipe(cleanup, theirs)
            their_lifeline, self._lifeline = open_pipe(theirs, cleanup)
            self._folders = tuple(self._open_folder(name) for name in ("tmp", "bot"))
            rules = root.rules_for(cell, shown, theirs)
            files = init.Files(
                *their_streams, their_report, their_lifeline, cell.root, cell.private, rules
            )
            self._init.send(_request(launch, cell.user, core_bytes), files)

    def _open_folder(self, name: str) -> int:
        return closed_with(self._cleanup, os.open(name, os.O_RDONLY, dir_fd=self._cell.private))

    def _let_init_go(self) -> None:
        if self._is_empty:
            inits.give_back(self._init)
        else:
            self._init.close()

    def _next_report(self, timeout_s: float) -> list[bytes] | None:
        """None if there is none yet. Empty if init has gone."""
        if not self._unread:
            if not readable(self._report, timeout_s):
                return None
            self._unread = os.read(self._report, 4096)
        line, _, self._unread = self._unread.partition(b"\n")
        return line.split()

    def wait_until_ready(self) -> Tree | None:
        if self._was_asked:
            return self._tree
        self._was_asked = True
        report = self._next_report(SETUP_S)
        if not report or report[0] != b"ready":
            return None
        main = int(report[1])
        self._main_fd = closed_with(self._cleanup, pidfd_open(main))
        kill_on_hangup(self._lifeline, main)
        if not self._init.is_alive():
            raise SandboxError("The sandbox was killed as it started.")
        self._figures = Figures(f"/proc/self/fd/{self._cell.private}", main)
        self._tree = Tree(self.pid, main, group=main, folders=self._folders, user=self._cell.user)
        return self._tree

    def is_alive(self) -> bool:
        return self._tree is not None and not readable(self._main_fd, 0)

    def update_proc(self) -> None:
        if self.is_alive():
            self._figures.update()

    def signal_all(self, number: signal.Signals) -> None:
        if self._tree and self.is_alive():
            with suppress(ProcessLookupError):
                os.killpg(self._tree.group, number)

    def wait_for_exit(self, timeout_s: float) -> Exit | None:
        """Init reports only when every process is gone."""
        if self._exit is None and self.wait_until_ready():
            report = self._next_report(timeout_s)
            if report == []:
                raise SandboxError("The sandbox was killed from outside.")
            self._exit = exit_of(int(report[1])) if report else None
        return self._exit

    def collect(self, into: Path, max_bytes: int) -> bool:
        if not self.wait_for_exit(SETUP_S):
            raise SandboxError("The sandbox did not end.")
        return copy_out(self._folders[0], into, max_bytes)

    def kill(self) -> None:
        self.signal_all(signal.SIGKILL)

    def wait_until_gone(self) -> None:
        """If it cannot be sure, it leaves the cell to init, or to whoever next wants it."""
        if not self._was_asked:
            return
        try:
            if not self.wait_for_exit(SETUP_S):
                return
        except SandboxError:
            self._wait_for_group()
            return
        self._cell.empty()
        with suppress(BrokenPipeError):
            os.write(self._lifeline, b".")
        self._cell.unlock()
        self._is_empty = True

    def _wait_for_group(self) -> None:
        with suppress(ProcessLookupError):
            for _ in range(500):
                if self._tree:
                    os.killpg(self._tree.group, 0)
                time.sleep(0.01)


def _request(launch: Launch, user: int, core_bytes: int) -> init.Request:
    environment = {**view.environment_for(launch), "PWD": "/bot"}
    return {
        "command": list(map(os.fsencode, launch.command)),
        "environment": {os.fsencode(k): os.fsencode(v) for k, v in environment.items()},
        "user": user,
        "cores": os.sched_getaffinity(0),
        "filter": compiled_filter(in_namespaces=False, idle_timers=launch.idle_timers),
        "limits": {
            resource.RLIMIT_CORE: core_bytes,
            resource.RLIMIT_NOFILE: view.MAX_OPEN_FILES,
            resource.RLIMIT_DATA: view.data_bytes(launch),
            resource.RLIMIT_STACK: STACK_MIB << 20,
            resource.RLIMIT_NPROC: MAX_PROCESSES,
            resource.RLIMIT_FSIZE: view.room_bytes(launch),
        },
    }
