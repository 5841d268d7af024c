"""The system calls that a sandboxed program may make. Any other fails with ENOSYS.

So ptrace, namespaces, mounts, keyrings, bpf, io_uring and System V IPC are gone without being
named, and so is whatever a newer kernel adds. Also left out on purpose:

- memfd_create, splice and vmsplice, which hold memory that no process is seen to have;
- inotify, fanotify, mincore, cachestat, readahead and preadv2, through which two sandboxes could
  signal by way of a system file that both can read.
"""

import errno
import functools
import socket

import pyseccomp as seccomp

from callbreak_sandbox.linux.calls import memfd_create

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek sendfile copy_file_range
    open openat creat close close_range dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    chmod fchmod fchmodat chown fchown lchown fchownat truncate ftruncate fallocate mknod mknodat
    getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 signalfd signalfd4 timerfd_create timerfd_settime timerfd_gettime
    brk mmap munmap mremap mprotect msync membarrier
    fork vfork execve execveat exit exit_group wait4 waitid pidfd_open pidfd_send_signal
    set_tid_address set_robust_list rseq arch_prctl futex sched_yield
    kill tkill tgkill rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending
    rt_sigtimedwait rt_sigqueueinfo rt_tgsigqueueinfo sigaltstack pause restart_syscall
    alarm getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups
    setresuid setresgid getpgid getpgrp getsid getpriority getrlimit setrlimit prlimit64 capget
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max getcpu uname sysinfo getrandom
    bind listen accept accept4 connect shutdown getsockname getpeername getsockopt
    sendto recvfrom recvmsg recvmmsg sendmsg sendmmsg
"""

# These succeed and do nothing, since honest programs make them and do not expect a refusal.
_IGNORED = """
    setsid setpgid
    flock fadvise64 utime utimes utimensat futimesat
    fsync fdatasync
"""
# Line by line: a program stays in the process group by which it is paused; locks, the page cache
# and the times of /dev/null are shared between sandboxes; there is no disk to wait for.

_FORBIDDEN = """
    sched_setaffinity sched_setscheduler sched_setparam sched_setattr setpriority ioprio_set
    ptrace unshare setns mount
"""

# Calls that are judged by one argument: its place, the values allowed, and those ignored.
_BY_ARGUMENT: dict[str, tuple[int, list[int], list[int]]] = {
    # Duplicates and flags. Locks are ignored; F_GETLK, leases and F_NOTIFY are refused.
    "fcntl": (1, [0, 1, 2, 3, 4, 1030, 1032], [6, 7, 37, 38]),
    # TCGETS, TCGETS2, TIOCGPGRP, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    "ioctl": (1, [0x5401, 0x802C542A, 0x540F, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451], []),
    # Advice that frees or marks a program's own memory. Advice on the page cache is ignored.
    "madvise": (2, [4, 8, 9, 10, 11, 18, 19], [0, 1, 2, 3, 14, 15, 16, 17]),
    # A thread's name. PR_SET_PDEATHSIG and PR_SET_DUMPABLE are among the refused.
    "prctl": (0, [15, 16], []),
    "socket": (0, [socket.AF_UNIX, socket.AF_INET, socket.AF_INET6], []),
    "socketpair": (0, [socket.AF_UNIX], []),
    # What a server on the private loopback sets. Buffers (7 and 8) keep their size.
    "setsockopt": (2, [1, 2, 3, 4, 5, 6, 9, 13, 15, 20, 21, 26], [7, 8]),
}

_NEW_NAMESPACES = 0x7E020000
# The kernel reads these arguments as 32 bits, whatever the upper half holds.
_LOW_HALF = 0xFFFFFFFF
_OPTIMIZE, _AS_A_TREE = 8, 2


@functools.cache
def compiled_filter() -> bytes:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    rules.set_attr(_OPTIMIZE, _AS_A_TREE)
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    ignore, forbid = seccomp.ERRNO(0), seccomp.ERRNO(errno.EPERM)
    for action, names in [(seccomp.ALLOW, _ALLOWED), (ignore, _IGNORED), (forbid, _FORBIDDEN)]:
        for name in names.split():
            # Negative for a call that this architecture does not have.
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name)
    for name, (place, allowed, ignored) in _BY_ARGUMENT.items():
        for action, values in [(seccomp.ALLOW, allowed), (ignore, ignored)]:
            for value in values:
                rules.add_rule(
                    action, name, seccomp.Arg(place, seccomp.MASKED_EQ, _LOW_HALF, value)
                )
    # clone3 hides its flags from a filter. Given ENOSYS, every runtime falls back on clone.
    rules.add_rule(seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _NEW_NAMESPACES, 0))
    with open(memfd_create("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
