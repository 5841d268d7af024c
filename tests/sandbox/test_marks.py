"""No system call leaves a mark on anything that another sandbox can see."""

import dataclasses
import json
import os
from pathlib import Path

import pyseccomp
import pytest

from callbreak_sandbox import working_folder
from callbreak_sandbox.isolation import syscalls
from callbreak_sandbox.running import watching
from tests.sandbox.scripts import STAY, Talk, launch_of

OPEN_FLAGS = [os.O_RDONLY | os.O_TRUNC, os.O_WRONLY | os.O_TRUNC, os.O_RDWR | os.O_APPEND]
OPEN_FLAGS += [os.O_CREAT, os.O_NOATIME, os.O_TMPFILE | os.O_RDWR]
# The arguments of each call that names a file, a descriptor or a mapping. every_call.py gives the
# words their values. A change to what is already there matters most: some need no permission.
ON_FILES = {
    "read write getdents getdents64 pread64 pwrite64 sendto recvfrom": ["file data 512"],
    "readv writev preadv pwritev": ["file vector 1"],
    "lseek dup fchdir fsync fdatasync listen shutdown accept accept4": ["file"],
    "close": ["spare"],
    "close_range": ["spare spare 0", "file file 4"],
    "dup2 dup3": ["file spare"],
    "open": [f"{place} {flags} 420" for flags in OPEN_FLAGS for place in ("path", "inside")],
    "openat": [f"here {place} {flags} 420" for flags in OPEN_FLAGS for place in ("path", "inside")],
    "creat mkdir": ["path 420", "inside 420"],
    "stat lstat statfs readlink listxattr llistxattr": ["path data 512"],
    "fstat fstatfs flistxattr getsockname getpeername bind connect": ["file data 512"],
    "recvmsg recvmmsg sendmsg sendmmsg timerfd_gettime signalfd signalfd4": ["file data"],
    "getsockopt setsockopt": ["file 1 9 data 4"],
    "timerfd_settime": ["file 0 data"],
    "newfstatat": ["here path data", "file '' data 4096"],
    "statx": ["here path 0 4095 data", "file '' 4096 4095 data"],
    "access chdir rmdir unlink": ["path"],
    "faccessat faccessat2": ["here path 7"],
    "readlinkat": ["here path data 512", "file '' data 512"],
    "mkdirat": ["here inside 448", "file name 448"],
    "unlinkat": ["here path 0", "here path 512"],
    "rename link": ["path new", "own path", "own inside", "path path"],
    "renameat": ["here path here new", "here own here path", "here path here path"],
    "renameat2": ["here path here own 2", "here path here new 4", "here own file name 0"],
    "linkat": ["here path here new 0", "here path here new 1024", "file '' here new 4096"],
    "symlink": ["own inside"],
    "symlinkat": ["own file name"],
    "mknod": ["inside 4516"],
    "mknodat": ["file name 4516"],
    "chmod": ["path mode", "path 511"],
    "fchmod": ["file mode", "file 511"],
    "fchmodat": ["here path mode", "here path 511"],
    "chown lchown": ["path -1 -1", "path uid uid"],
    "fchown": ["file -1 -1", "file uid uid"],
    "fchownat": ["here path -1 -1 0", "here path -1 -1 256", "file '' -1 -1 4096"],
    "utime utimes": ["path 0", "path data"],
    "utimensat futimesat": ["here path 0", "here path data", "file 0 0"],
    "truncate": ["path size", "path 0"],
    "ftruncate": ["file size", "file 0"],
    "fallocate": [f"file {mode} 0 4096" for mode in (0, 1, 3, 16)],
    "copy_file_range": ["file 0 own_file 0 16", "own_file 0 file 0 16"],
    "sendfile": ["own_file file 0 16"],
    "getxattr lgetxattr": ["path key data 512"],
    "fgetxattr": ["file key data 512"],
    "flock": ["file 6"],
    "fadvise64": ["file 0 0 4"],
    "epoll_ctl": ["file 1 own_file data"],
    "execve": ["path"],
    "execveat": ["file '' 0 0 4096"],
    "mmap": [f"0 4096 {rights} {flags} file" for rights in (1, 3, 5) for flags in (0x8001, 0x8002)],
    "mprotect": ["map 4096 3"],
    "mremap": ["map 4096 4096"],
    "futex": ["map 1 1", "map 5 1 1 map"],
    "munmap": ["map 0"],
    "fcntl": [f"file {command} 0" for command in [*range(40), *range(1024, 1040)]],
    "ioctl": [f"file {command} data" for command in syscalls._BY_ARGUMENT["ioctl"][1]],
    "madvise": [f"map 4096 {advice}" for advice in range(30)],
    "msync": [f"map 4096 {flags}" for flags in range(8)],
}
# These name no file. They act on the program's own processes, or only wait or ask.
ON_NO_FILE = """
    pipe pipe2 getcwd umask poll ppoll select pselect6 epoll_create epoll_create1 epoll_wait
    epoll_pwait epoll_pwait2 eventfd eventfd2 timerfd_create socket socketpair brk membarrier
    clone fork vfork exit exit_group wait4 waitid pidfd_open set_tid_address set_robust_list rseq
    arch_prctl prctl sched_yield rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend
    rt_sigpending rt_sigtimedwait sigaltstack pause restart_syscall alarm getitimer setitimer
    kill tkill tgkill pidfd_send_signal rt_sigqueueinfo rt_tgsigqueueinfo
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups
    setresuid setresgid getpgid getpgrp getsid getpriority getrlimit setrlimit prlimit64 capget
    sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max getcpu uname sysinfo getrandom
"""


def calls_on_files():
    """Those that this architecture has: each one's number, and its lists of arguments."""

    def parsed(form):
        return [int(word) if word.lstrip("-").isdigit() else word for word in form.split()]

    return {
        name: (number, list(map(parsed, forms)))
        for names, forms in ON_FILES.items()
        for name in names.split()
        if (number := pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name)) >= 0
    }


@pytest.mark.parametrize("in_namespaces", [True, False])
def test_every_call_that_the_filter_allows_is_tried_here_or_names_no_file(
    in_namespaces, monkeypatch
):
    allowed = set()

    class Noting(pyseccomp.SyscallFilter):
        def add_rule(self, action, name, *tests):
            allowed.update([name] if action == pyseccomp.ALLOW else [])

    monkeypatch.setattr(pyseccomp, "SyscallFilter", Noting)
    syscalls.compiled_filter.__wrapped__(in_namespaces, idle_timers=True)
    assert "openat" in allowed
    assert allowed - {*" ".join(ON_FILES).split(), *ON_NO_FILE.split()} == set()


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """With a toolchain and stored files that anyone on the host may change."""
    monkeypatch.setattr(working_folder, "MAX_COPIED_BYTES", 0)
    for folder in (tmp_path / "tools", tmp_path / "stored"):
        (folder / "folder").mkdir(parents=True)
        (folder / "folder" / "file").write_text("x")
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o777)
    (tmp_path / "tools" / "link").symlink_to("folder/file")
    program = Path(__file__).with_name("every_call.py")
    (tmp_path / "stored" / "bot.py").write_bytes(program.read_bytes())
    plain = launch_of("")
    paths = [*plain.paths, tmp_path / "tools"]
    return dataclasses.replace(plain, files=tmp_path / "stored", paths=paths)


def marked(talk, paths):
    talk.running.send(json.dumps([paths, calls_on_files()]).encode())
    outcome = talk.turn(10_000)
    assert outcome.stopped is None, outcome
    return json.loads(outcome.text)


def test_no_call_marks_what_two_sandboxes_share(kind, launch, tmp_path):
    shared = [f"{tmp_path}/tools/{name}" for name in ("", "folder", "folder/file", "link")]
    shared += ["/upload", "/upload/folder", "/upload/folder/file"]
    shared += ["/", "/usr", "/usr/", "/usr/lib", "/bin", "/bin/sh", "/bin/true", "/etc/"]
    shared += ["/etc/hosts", "/etc/ld.so.cache", "/dev/", "/dev/shm", "/dev/fd"]
    shared += ["/dev/null", "/dev/zero", "/dev/urandom", "/dev/random"]
    with watching() as watch:
        talks = [Talk(watch, launch) for _ in range(2)]
        if kind == "landlock":
            # The outer of two cells can reach the inner one's root, and all that is below it.
            depth = {each: each.running.process._sandbox._cell.down.count("_") for each in talks}
            talks.sort(key=depth.get, reverse=True)
            inner, mirror = "/_" * (depth[talks[0]] - depth[talks[1]]), "/_" * depth[talks[0]]
            shared += ["/seat", "/proc", inner, mirror, f"{mirror}/etc/stack-maps"]
            shared += [f"{inner}/{name}" for name in ("seat", "usr", "tmp", "upload")]
        assert marked(talks[0], shared) == []
        # It does see a mark where it can make one.
        assert marked(talks[0], ["/bot/folder"]) == ["/bot/folder"]


def test_notes_that_were_left_in_stored_files_are_gone(kind, launch):
    stored = launch.files / "folder" / "file"
    stored.chmod(0o755)
    os.utime(stored, (4_102_444_800, 0))  # As Landlock leaves it.
    note = stored.stat().st_ctime_ns
    script = f"print(os.stat('/upload/folder/file').st_ctime_ns){STAY}"
    (launch.files / "bot.py").write_bytes(launch_of(script).files["bot.py"])
    while (launch.files / "bot.py").stat().st_ctime_ns <= note:  # Until the files' clock ticks.
        (launch.files / "bot.py").touch()
    with watching() as watch:
        assert int(Talk(watch, launch).turn().text) > note
