"""Stands for /proc, which cannot be mounted, with what runtimes read there.

self/exe, self/maps               the program's path, and where its stack is
self/fd/0 to 2                    named pipes for its streams
self/stat, statm, status          copies of the kernel's own, which the watcher keeps up to date
self/task/ID/stat                 the same for each thread that has run for a tick
ID                                a link to self
stat, cpuinfo                     the host's processors, for those who count them
"""

import functools
import os
from contextlib import suppress

from callbreak_sandbox.isolation.landlock.copies import make_folder, remove
from callbreak_sandbox.isolation.landlock.mirror import STACK_MAPS
from callbreak_sandbox.linux.proc import own_ns, read_proc
from callbreak_sandbox.processes import Launch

# The figures change only as it runs. This is half of the tick in which they count time.
_FRESH_NS = 5_000_000


def lay_out(proc: str, launch: Launch) -> None:
    for name in ("self", "self/fd", "self/task"):
        make_folder(f"{proc}/{name}")
    # Runtimes find their libraries by this.
    program = launch.command[0]
    whole = os.path.realpath(program) if os.path.isabs(program) else f"/bot/{program}"
    os.symlink(os.path.normpath(whole), f"{proc}/self/exe")
    os.symlink(STACK_MAPS, f"{proc}/self/maps")
    for name in ("stat", "cpuinfo"):
        _write(f"{proc}/{name}", _of_the_host(name))


@functools.cache
def _of_the_host(name: str) -> bytes:
    return read_proc(f"/proc/{name}")


def _write(path: str, content: bytes) -> None:
    """In place, so that a program which reads it meanwhile never finds it empty."""
    file = os.open(path, os.O_WRONLY | os.O_CREAT)
    try:
        os.fchmod(file, 0o644)
        os.ftruncate(file, os.write(file, content))
    finally:
        os.close(file)


class Figures:
    """The time and memory of a sandbox's first process, as it can read them."""

    def __init__(self, proc: str, pid: int) -> None:
        self._copy, self._real = f"{proc}/self", f"/proc/{pid}"
        self._threads: dict[str, list[bytes]] = {}
        self._pid, self._fresh_until_ns = pid, 0
        os.symlink("self", f"{proc}/{pid}")

    def update(self) -> None:
        used_ns = own_ns(self._pid) or 0
        if used_ns < self._fresh_until_ns:
            return
        self._fresh_until_ns = used_ns + _FRESH_NS
        for name in ("stat", "statm", "status"):
            if content := read_proc(f"{self._real}/{name}", short=True):
                _write(f"{self._copy}/{name}", content)
        with suppress(FileNotFoundError, ProcessLookupError):
            self._update_threads(os.listdir(f"{self._real}/task"))

    def _update_threads(self, threads: list[str]) -> None:
        for thread in self._threads.keys() - threads:
            remove(f"{self._copy}/task/{thread}")
            del self._threads[thread]
        for thread in threads:
            content = read_proc(f"{self._real}/task/{thread}/stat", short=True)
            ticks = content.rpartition(b")")[2].split()[11:13]
            # Leaving out new ones, a program cannot make more work here than it does itself.
            if any(map(int, ticks)) and ticks != self._threads.get(thread):
                make_folder(f"{self._copy}/task/{thread}")
                _write(f"{self._copy}/task/{thread}/stat", content)
                self._threads[thread] = ticks
