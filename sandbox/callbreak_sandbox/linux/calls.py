"""System calls that Python lacks, or lacks when built for an old C library, as conda's is."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager

_libc = ctypes.CDLL(None, use_errno=True)
_MFD_CLOEXEC = 1
# The C library has these only from 2.36 on. Their numbers are the same on x86 and ARM.
_PIDFD_SEND_SIGNAL, _PIDFD_OPEN = 424, 434


def _checked(result: int) -> int:
    if result < 0:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def _syscall(*arguments: int) -> int:
    return _checked(_libc.syscall(*map(ctypes.c_long, arguments)))


def memfd_create(name: str) -> int:
    return _checked(_libc.memfd_create(name.encode(), _MFD_CLOEXEC))


def pidfd_open(pid: int) -> int:
    return _syscall(_PIDFD_OPEN, pid, 0)


def pidfd_send_signal(pidfd: int, number: int) -> None:
    _syscall(_PIDFD_SEND_SIGNAL, pidfd, number, 0, 0)


@contextmanager
def making_files_as(user: int, group: int) -> Iterator[None]:
    """For this thread alone. Only root can take ids that are not its own."""
    group_before, user_before = _libc.setfsgid(group), _libc.setfsuid(user)
    try:
        yield
    finally:
        _libc.setfsuid(user_before)
        _libc.setfsgid(group_before)
