"""The parent of a sandboxed program. It stays root and outside, where the program cannot harm it.

The referee is too large to fork and may have threads, so this small process confines the program.
It is run as a script, so it imports nothing of the project's. A request comes on standard input,
which is a socket, with the descriptors of `Files`. It serves one after another, and ends when
that socket closes.
"""

import ctypes
import fcntl
import marshal
import os
import resource
import signal
import socket
import struct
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
    # Takes "ready" with the program's number, and then "ended" with a status.
    report: int
    # The reading end of a pipe that the referee holds for as long as the program may live.
    lifeline: int
    root: int
    # The cell's private folder, with its lock.
    private: int
    rules: int


def main() -> None:
    os.chdir("/")
    os.umask(0o022)
    _check(_prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "adopting orphans")
    with socket.socket(fileno=0) as requests:
        while True:
            request, files, _, _ = socket.recv_fds(requests, MAX_REQUEST_BYTES, len(Files._fields))
            if not request:
                os._exit(0)
            _serve(marshal.loads(request), Files(*files))


def _check(result: int, step: str) -> None:
    if result < 0:
        raise OSError(f"{step}: {os.strerror(ctypes.get_errno())}")


def _serve(request: Request, files: Files) -> None:
    os.sched_setaffinity(0, request["cores"])
    program = os.fork()
    if not program:
        try:
            _be_program(request, files)
        except BaseException as error:
            os.write(files.errors, f"{error}\n".encode(errors="replace"))
        finally:
            os._exit(127)
    for file in (files.input, files.output, files.errors, files.root, files.rules):
        os.close(file)
    status = _wait_for_all(program)
    with suppress(BrokenPipeError):
        os.write(files.report, b"ended %d\n" % status)
    # A referee that has emptied the cell says so. Otherwise that is done here, under the lock.
    if not os.read(files.lifeline, 1):
        os.fchdir(files.private)
        os.set_inheritable(files.private, True)
        os.execv("/bin/rm", ["rm", "-rf", *os.listdir()])
    for file in (files.report, files.lifeline, files.private):
        os.close(file)


def _wait_for_all(program: int) -> int:
    """When the program ends, so does all that it started. Returns its status."""
    # Until it is reaped, no stranger can be given the program's number, which is also its group's.
    while (ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)) and ended.si_pid != program:
        os.waitpid(ended.si_pid, 0)
    with suppress(ProcessLookupError):
        os.killpg(program, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(program, 0)[1])
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return status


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
    os.write(files.report, b"ready %d\n" % os.getpid())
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
