"""The system calls that a sandboxed program may make. Any other fails with ENOSYS.

So ptrace, namespaces, mounts, keyrings, bpf, io_uring and System V IPC are gone without being
named, and so is whatever a newer kernel adds. Also left out on purpose:

- memfd_create, splice and vmsplice, which hold memory that no process is seen to have;
- timer_create, since such a timer can wake a program that has been paused;
- inotify, fanotify, mincore, cachestat, readahead and preadv2, through which two sandboxes could
  signal by way of a system file that both can read.
"""

import errno
import fcntl
import functools
import os
import resource
import signal
import socket

import pyseccomp as seccomp

from callbreak_sandbox.linux.calls import memfd_create

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek
    creat close dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    chmod fchmod fchmodat truncate ftruncate mknod mknodat
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
    brk mmap munmap mremap mprotect membarrier
    fork vfork execve execveat exit exit_group wait4 waitid pidfd_open
    set_tid_address set_robust_list rseq arch_prctl futex sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending
    rt_sigtimedwait sigaltstack pause restart_syscall
    alarm getitimer setitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups
    setresuid setresgid getpgid getpgrp getsid getpriority getrlimit capget
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max getcpu uname sysinfo getrandom
    shutdown getsockname getpeername getsockopt sendto recvfrom recvmsg recvmmsg
"""

# Safe only with a network and file systems of its own. On a shared disk, free room carries a
# signal, room can be taken without writing, and a file that is sent through a socket is hidden.
_ALLOWED_IN_NAMESPACES = """
    bind listen accept accept4 connect sendmsg sendmmsg
    statfs fstatfs fallocate copy_file_range
"""

# These succeed and do nothing, since honest programs make them and do not expect a refusal.
_IGNORED = """
    setsid setpgid
    flock fadvise64 utime utimes utimensat futimesat
    fsync fdatasync
    chown fchown lchown fchownat
"""
# Line by line: a program stays in the process group by which it is paused; locks, the page cache
# and the times of /dev/null are shared between sandboxes; there is no disk to wait for; anyone
# may change the owner of any file to "the same", which sets a time that other sandboxes can read.

_TIMERS = "timer_create timer_settime timer_gettime timer_delete"

_FORBIDDEN = """
    sched_setaffinity sched_setscheduler sched_setparam sched_setattr setpriority ioprio_set
    ptrace unshare setns mount
"""

# Calls that are judged by one argument: its place, the values allowed, and those ignored.
_BY_ARGUMENT: dict[str, tuple[int, list[int], list[int]]] = {
    # Duplicates and flags. Locks are ignored; F_GETLK, leases and F_NOTIFY are refused.
    "fcntl": (1, [0, 1, 2, 3, 1030, 1032], [6, 7, 37, 38]),
    # TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    "ioctl": (1, [0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451], []),
    # Advice that frees or marks a program's own memory. Advice on the page cache is ignored.
    "madvise": (2, [4, 8, 9, 10, 11, 18, 19], [0, 1, 2, 3, 14, 15, 16, 17]),
    # A thread's name. PR_SET_PDEATHSIG and PR_SET_DUMPABLE are among the refused.
    "prctl": (0, [15, 16], []),
    # Without CLOSE_RANGE_UNSHARE, which would give a thread descriptors that nobody counts.
    "close_range": (2, [0, 4], []),
    # With MS_SYNC, it would wait for the disk.
    "msync": (2, [0, 1, 2, 3], [4, 6]),
}

# What a server on the private loopback sets. The same number means another thing at each level.
_SOCKET_OPTIONS = {
    # REUSEADDR, BROADCAST, KEEPALIVE, LINGER, REUSEPORT, RCVTIMEO and SNDTIMEO.
    socket.SOL_SOCKET: [2, 6, 9, 13, 15, 20, 21],
    # NODELAY, MAXSEG, CORK, the three for keeping alive, and DEFER_ACCEPT.
    socket.IPPROTO_TCP: [1, 2, 3, 4, 5, 6, 9],
    socket.IPPROTO_IP: [socket.IP_TOS, socket.IP_TTL],
    socket.IPPROTO_IPV6: [socket.IPV6_V6ONLY],
}

# The place of the signal's number in each call that sends one.
_SENDERS = {"kill": 1, "tkill": 1, "tgkill": 2, "pidfd_send_signal": 1}
_SENDERS |= {"rt_sigqueueinfo": 1, "rt_tgsigqueueinfo": 2}

_NEW_NAMESPACES, _THREAD, _SAME_FILES, _EXIT_SIGNAL = 0x7E020000, 0x10000, 0x400, 0xFF
_SOCKET_TYPE = 0xF
# The kernel reads these arguments as 32 bits, whatever the upper half holds.
_LOW_HALF = 0xFFFFFFFF
_OPTIMIZE, _AS_A_TREE = 8, 2


@functools.cache
def compiled_filter(in_namespaces: bool, idle_timers: bool) -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    rules.set_attr(_OPTIMIZE, _AS_A_TREE)
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    ignore, forbid = seccomp.ERRNO(0), seccomp.ERRNO(errno.EPERM)
    calls = _ALLOWED + (_ALLOWED_IN_NAMESPACES if in_namespaces else "")
    idle = _IGNORED + (_TIMERS if idle_timers else "")
    for action, names in [(seccomp.ALLOW, calls), (ignore, idle), (forbid, _FORBIDDEN)]:
        for name in names.split():
            # Negative for a call that this architecture does not have.
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name)
    for name, (place, allowed, ignored) in _BY_ARGUMENT.items():
        for action, values in [(seccomp.ALLOW, allowed), (ignore, ignored)]:
            for value in values:
                rules.add_rule(action, name, _bits(place, _LOW_HALF, value))
    # It pins pages in a pipe or a socket. Given this error, every runtime reads and writes instead.
    rules.add_rule(seccomp.ERRNO(errno.EINVAL), "sendfile")
    _allow_opening(rules)
    _allow_limits(rules)
    _allow_socket_options(rules)
    _allow_signals(rules)
    _allow_clones(rules)
    _allow_sockets(rules, in_namespaces)
    with open(memfd_create("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def _bits(place: int, mask: int, value: int) -> seccomp.Arg:
    return seccomp.Arg(place, seccomp.MASKED_EQ, mask, value)


def _allow_opening(rules: seccomp.SyscallFilter) -> None:
    """Not so that each write waits for the disk, which costs the host much and the bot little."""
    for name, place in {"open": 1, "openat": 2, "fcntl": 2}.items():
        only = [_bits(1, _LOW_HALF, fcntl.F_SETFL)] if name == "fcntl" else []
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(seccomp.ALLOW, name, *only, _bits(place, os.O_SYNC | os.O_DIRECT, 0))
            for flag in (os.O_DSYNC, os.O_SYNC & ~os.O_DSYNC, os.O_DIRECT):
                rules.add_rule(seccomp.ERRNO(errno.EINVAL), name, *only, _bits(place, flag, flag))


def _allow_limits(rules: seccomp.SyscallFilter) -> None:
    """A change to the limit on core dumps is ignored: see `view.core_bytes`."""
    core = resource.RLIMIT_CORE
    for name, place in {"setrlimit": 0, "prlimit64": 1}.items():
        for bit in (1, 2, 4, 8):
            rules.add_rule(seccomp.ALLOW, name, _bits(place, bit, ~core & bit))
    rules.add_rule(seccomp.ERRNO(0), "setrlimit", _bits(0, _LOW_HALF, core))
    for action, test in [(seccomp.ALLOW, seccomp.EQ), (seccomp.ERRNO(0), seccomp.NE)]:
        rules.add_rule(action, "prlimit64", _bits(1, _LOW_HALF, core), seccomp.Arg(2, test, 0))


def _allow_socket_options(rules: seccomp.SyscallFilter) -> None:
    def add(action: int, level: int, option: int) -> None:
        which = _bits(1, _LOW_HALF, level), _bits(2, _LOW_HALF, option)
        rules.add_rule(action, "setsockopt", *which)

    for level, options in _SOCKET_OPTIONS.items():
        for option in options:
            add(seccomp.ALLOW, level, option)
    for size in (socket.SO_SNDBUF, socket.SO_RCVBUF):  # Buffers keep their size.
        add(seccomp.ERRNO(0), socket.SOL_SOCKET, size)


def _allow_signals(rules: seccomp.SyscallFilter) -> None:
    """Each that differs from SIGCONT in some bit. Only the watcher may end a pause."""
    for name, place in _SENDERS.items():
        for bit in (1, 2, 4, 8, 16, 32):
            rules.add_rule(seccomp.ALLOW, name, _bits(place, bit, ~signal.SIGCONT & bit))


def _allow_clones(rules: seccomp.SyscallFilter) -> None:
    """clone3 hides its flags from a filter. Given ENOSYS, every runtime falls back on clone."""
    thread = _THREAD | _SAME_FILES
    rules.add_rule(seccomp.ALLOW, "clone", _bits(0, _NEW_NAMESPACES | thread, thread))
    for at_exit in (0, signal.SIGCHLD):  # Not SIGCONT.
        mask = _NEW_NAMESPACES | _THREAD | _EXIT_SIGNAL
        rules.add_rule(seccomp.ALLOW, "clone", _bits(0, mask, at_exit))


def _allow_sockets(rules: seccomp.SyscallFilter, in_namespaces: bool) -> None:
    local = _bits(0, _LOW_HALF, socket.AF_UNIX)
    if in_namespaces:
        rules.add_rule(seccomp.ALLOW, "socketpair", local)
        for family in (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6):
            rules.add_rule(seccomp.ALLOW, "socket", _bits(0, _LOW_HALF, family))
        return
    # Only pairs that are joined for life. One for datagrams could send to any name on the host.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        rules.add_rule(seccomp.ALLOW, "socketpair", local, _bits(1, _SOCKET_TYPE, kind))
    rules.add_rule(seccomp.ERRNO(errno.EACCES), "socket")
    # The C library then writes the file out.
    rules.add_rule(seccomp.ERRNO(errno.EOPNOTSUPP), "fallocate")
