"""Asks the kernel about a process, which may end at any moment."""

import errno
import os
import re
import time

_WRITTEN = re.compile(rb"\nwrite_bytes: (\d+)\ncancelled_write_bytes: (\d+)")


def read_proc(path: str, short: bool = False) -> bytes:
    """Empty if the process has gone. A `short` file comes whole in the first read."""
    chunks = []
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            while chunk := os.read(file, 65536):
                if short:
                    return chunk
                chunks.append(chunk)
        finally:
            os.close(file)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ESRCH, errno.ENXIO, errno.EINVAL):
            raise
    return b"".join(chunks)


def own_ns(pid: int) -> int | None:
    """The processor time of all of a process's threads, ended ones too. None if it has gone."""
    try:
        return time.clock_gettime_ns(~pid << 3 | 2)  # as clock_getcpuclockid makes the id
    except OSError:
        return None


def written_bytes(process: str) -> int:
    """What it has written to disks, less what it has deleted before that got there."""
    found = _WRITTEN.findall(read_proc(f"{process}/io"))
    return sum(int(written) - int(cancelled) for written, cancelled in found)
