"""What the cells need of the disk that they share."""

import functools
import os
import tempfile
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.linux.proc import written_bytes

# The year 2100.
_FAR_AHEAD_NS = 4_102_444_800 * 10**9
_TRIAL_BYTES = 65536


@functools.cache
def check(home: Path) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.statvfs(home).f_flag & (os.ST_RELATIME | os.ST_NOATIME):
        raise SandboxError(
            f"{home} is mounted with strictatime, so one bot could see what another has read."
        )
    with tempfile.TemporaryFile(dir=home, buffering=0) as trial:
        before = written_bytes("/proc/thread-self")
        trial.write(os.urandom(_TRIAL_BYTES))
        if written_bytes("/proc/thread-self") - before < _TRIAL_BYTES:
            raise SandboxError(
                f"The kernel does not count what is written in {home}, so a bot could hide files. "
                "It needs CONFIG_TASK_IO_ACCOUNTING, and a disk such as ext4 or XFS, not tmpfs."
            )


def hide_readings(path: str) -> None:
    """Or one bot could tell another its cards, by which files it reads.

    The kernel notes a reading only if the last one was before a change, or over a day ago.
    """
    os.utime(path, ns=(_FAR_AHEAD_NS, os.lstat(path).st_mtime_ns), follow_symlinks=False)
