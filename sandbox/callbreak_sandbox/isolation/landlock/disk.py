"""What the cells need of the disk that they share."""

import functools
import os
import tempfile
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.linux.proc import written_bytes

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
