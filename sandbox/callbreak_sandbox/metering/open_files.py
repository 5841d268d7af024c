"""Counts what the kernel holds for a sandbox's open descriptors, each at the most that it can."""

import os
import re
import stat
from contextlib import suppress

from callbreak_sandbox.linux.proc import read_proc

_KIB = 1024
_DESCRIPTOR_BYTES = 512
# Its 16 pages, which the filter does not let it raise, and its own record.
_PIPE_BYTES = 17 * os.sysconf("SC_PAGE_SIZE")
_WATCH_BYTES = 256
# A descriptor that is on its way through a socket is in no table. The kernel lets a user have as
# many on their way as it may have open, and one more message of them.
_IN_FLIGHT_BYTES = (512 + 253) * _PIPE_BYTES
_IN_FLIGHT = re.compile(rb"scm_fds:\s*[1-9]")


class OpenFiles:
    def __init__(self) -> None:
        self.sockets: set[int] = set()
        # The room on disk of each file that is open but has no name, by its inode.
        self.deleted: dict[int, int] = {}
        self._pipes: set[tuple[int, int]] = set()
        self._records = self._in_flight = 0

    def held_bytes(self) -> int:
        """Sockets and deleted files are not in this."""
        return self._records + self._in_flight + len(self._pipes) * _PIPE_BYTES

    def add(self, process: str, limit_bytes: int) -> None:
        """`process` is a thread's folder in /proc. The filter makes all threads share one table."""
        with suppress(FileNotFoundError, ProcessLookupError):
            for number in os.listdir(f"{process}/fd"):
                if self.held_bytes() > limit_bytes:
                    return
                with suppress(FileNotFoundError, ProcessLookupError):
                    self._add_one(f"{process}/fd/{number}", f"{process}/fdinfo/{number}")

    def _add_one(self, link: str, details: str) -> None:
        found = os.stat(link)
        self._records += _DESCRIPTOR_BYTES
        if stat.S_ISFIFO(found.st_mode):
            self._pipes.add((found.st_dev, found.st_ino))
        elif stat.S_ISSOCK(found.st_mode):
            if found.st_ino not in self.sockets and _IN_FLIGHT.search(read_proc(details)):
                self._in_flight = _IN_FLIGHT_BYTES
            self.sockets.add(found.st_ino)
        elif found.st_nlink == 0:
            self.deleted[found.st_ino] = found.st_blocks * 512
        elif stat.S_IFMT(found.st_mode) in (0, stat.S_IFREG) and not found.st_size:
            # Perhaps an epoll, which has no type, and a line here for each thing that it watches.
            self._records += read_proc(details).count(b"\ntfd:") * _WATCH_BYTES
