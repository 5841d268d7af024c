"""A small process that starts sandboxes for its parent, which is too large and busy to fork.

It is run as a script, so it imports nothing of the project's. A request comes on standard input,
which is a socket, with the descriptors of `Files`. It ends when that socket closes.
"""

import ctypes
import fcntl
import gc
import marshal
import os
import resource
import signal
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

MAX_REQUEST_BYTES = 200_000

_SET_DUMPABLE, _SET_SECCOMP, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 4, 22, 36, 38
_FILTER_MODE = 2
_LANDLOCK_RESTRICT_SELF = 446
_CAPABILITIES_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _syscall, _capset = _libc.prctl, _libc.syscall, _libc.capset
_prctl.argtypes = _syscall.argtypes = [ctypes.c_long] * 5

Request = dict[str, Any]


class Files(NamedTuple):
    input: int
    output: int
    errors: int
    # Takes "ready" with two process numbers, and then "ended" with a status.
    report: int
    # The reading end of a pipe into which nothing is written.
    lifeline: int
    root: int
    # The seat's private folder, with its lock.
    private: int
    rules: int


def main() -> None:
    os.chdir("/")
    os.umask(0o022)
    gc.disable()
    _adopt_orphans()  # Of an init that is killed.
    signal.signal(signal.SIGCHLD, lambda *_: _reap(os.WNOHANG))
    with socket.socket(fileno=0) as requests:
        while True:
            request, files, _, _ = socket.recv_fds(requests, MAX_REQUEST_BYTES, len(Files._fields))
            if not request:
                break
            with suppress(OSError, TypeError):  # The parent then finds the report closed.
                _fork(_be_init, marshal.loads(request), Files(*files))
            for file in files:
                os.close(file)
    _reap(0)


def _reap(options: int) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, options)[0]:
            pass


def _fork(role: Callable[[Request, Files], None], request: Request, files: Files) -> int:
    if child := os.fork():
        return child
    try:
        role(request, files)
    except BaseException as error:
        os.write(files.errors, f"{error}\n".encode(errors="replace"))
    finally:
        os._exit(127)


def _check(result: int, step: str) -> None:
    if result < 0:
        raise OSError(f"{step}: {os.strerror(ctypes.get_errno())}")


def _adopt_orphans() -> None:
    _check(_prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopting orphans")


def _be_init(request: Request, files: Files) -> NoReturn:
    """Stays root and outside the sandbox, where the program cannot harm it."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(1, 0)  # Lets go of the socket.
    os.setsid()
    os.sched_setaffinity(0, request["cores"])
    _adopt_orphans()
    program = _fork(_be_program, request, files)
    for file in (files.input, files.output, files.errors):
        os.close(file)
    # Until it is reaped, no stranger can be given the program's number, which is also its group's.
    while (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)) and ended.si_pid != program:
        os.waitpid(ended.si_pid, 0)
    with suppress(ProcessLookupError):
        os.killpg(program, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
    _reap(0)
    with suppress(BrokenPipeError):
        os.write(files.report, b"ended %d\n" % status)
    # A referee that lives kills this process now, and empties the seat itself.
    os.read(files.lifeline, 1)
    os.fchdir(files.private)
    os.set_inheritable(files.private, True)
    os.execv("/bin/rm", ["rm", "-rf", *request["leavings"]])


def _be_program(request: Request, files: Files) -> NoReturn:
    os.setpgid(0, 0)
    # When the referee's end closes, the kernel itself kills the group.
    fcntl.fcntl(files.lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(files.lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(files.lifeline, fcntl.F_SETFL, os.O_ASYNC)
    for number, file in enumerate((files.input, files.output, files.errors)):
        os.dup2(file, number)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these.
        signal.signal(number, signal.SIG_DFL)
    for limit, value in request["limits"].items():
        resource.setrlimit(limit, (value, value))
    _confine(request, files)
    command = request["command"]
    os.close(os.open("/dev/null", os.O_RDWR))  # Fails on a disk that is mounted with nodev.
    if os.path.isabs(command[0]) and not os.access(command[0], os.X_OK):
        raise OSError(f"{os.fsdecode(command[0])} cannot be run")
    os.write(files.report, b"ready %d %d\n" % (os.getppid(), os.getpid()))
    # A descriptor of a folder outside would lead out of the root.
    for file in files:
        os.close(file)
    if not os.read(0, 1):
        os._exit(0)
    os.execve(command[0], command, request["environment"])


def _confine(request: Request, files: Files) -> None:
    os.fchdir(files.root)
    os.chroot(".")
    os.chdir("/bot")
    user = request["user"]
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    # The change of user has dropped them already, unless the host's securebits say otherwise.
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_VERSION, 0))
    _check(_capset(header, bytes(24)), "dropping capabilities")
    _check(_prctl(_SET_DUMPABLE, 1, 0, 0, 0), "opening up to the watcher")
    _check(_prctl(_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "giving up privileges")
    _check(_syscall(_LANDLOCK_RESTRICT_SELF, files.rules, 0, 0, 0), "Landlock")
    steps = ctypes.create_string_buffer(request["filter"])
    whole = ctypes.create_string_buffer(struct.pack("HP", len(steps) // 8, ctypes.addressof(steps)))
    _check(_prctl(_SET_SECCOMP, _FILTER_MODE, ctypes.addressof(whole), 0, 0), "the filter")


if __name__ == "__main__":
    main()
