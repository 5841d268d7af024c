"""The command line that builds a sandbox.

Inside, all is read-only but /bot and /tmp, which are in memory and counted as memory:

    /bot       the program's working folder, which is empty until its watcher fills it
    /upload    the stored files of a large program, to which /bot has links
    /library   modules that it may import
    /tmp       /dev/shm is the same place
    /usr, /etc the system's programs and libraries, and the toolchain
"""

import functools
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation import view
from callbreak_sandbox.isolation.syscalls import compiled_filter
from callbreak_sandbox.processes import MAX_PROCESSES, STACK_MIB, Launch
from callbreak_sandbox.working_folder import WorkingFolder

NOBODY = 65534
# Where the launcher finds the program's standard output, and where the holder has the lifeline.
OUTPUT_FD, LIFELINE_FD = 3, 5

_HOLDER = f"""
unset PWD
exec 4<&0
"$@" <&4 4<&- &
exec {OUTPUT_FD}>&- 0<&- 4<&-
wait $!
"""

# The shell is process 1. bubblewrap's own would be orphaned at each exit, and a container with no
# reaper would fill with them. Limits are set inside, where the count of processes is the sandbox's
# own. The shell's child says when all is in place and waits for a line, so any failure before that
# line is known to be the host's. The program alone holds its standard output, so that it can end.
_LAUNCHER = f"""
ulimit -n {view.MAX_OPEN_FILES} && ulimit -d "$0" && ulimit -s {STACK_MIB * 1024} &&
{{ ulimit -u {MAX_PROCESSES + 1} 2>&- || ulimit -p {MAX_PROCESSES + 1}; }} || exit
case $1 in /*) test -x "$1" || {{ echo "$1 cannot be run" >&2; exit 1; }}; esac
exec 4<&0 {LIFELINE_FD}<&-
{{ echo ready && read -r go && exec "$@" >&{OUTPUT_FD} {OUTPUT_FD}>&-; }} <&4 4<&- &
exec {OUTPUT_FD}>&-
wait $!
"""


def command_line(
    launch: Launch, folder: WorkingFolder, hand_over: Callable[[bytes], int]
) -> list[str]:
    """`hand_over` gives the descriptor from which bubblewrap can read some bytes."""
    host_view, sources = _host_view(tuple(launch.paths))
    line = [_tool("bwrap"), "--unshare-all", "--unshare-user"]
    line += ["--as-pid-1", "--hostname", "sandbox"]
    line += ["--uid", str(NOBODY), "--gid", str(NOBODY), "--die-with-parent", "--new-session"]
    calls = compiled_filter(in_namespaces=True, idle_timers=launch.idle_timers)
    line += ["--seccomp", str(hand_over(calls))]
    room = view.room_bytes(launch)
    line += ["--size", str(room), "--tmpfs", "/tmp"]
    line += ["--size", str(room + folder.copied_bytes), "--tmpfs", "/bot"]
    line += ["--dir", "/tmp/out"] if launch.builds else []
    line += [*host_view, "--proc", "/proc", "--remount-ro", "/proc", *_devices()]
    if shared := folder.share():
        line += ["--ro-bind", str(shared), view.SHARED_AT]
        sources = (*sources, shared)
    files = {f"/library/{name}": content for name, content in launch.library.items()}
    files["/etc/hosts"] = view.HOSTS
    for name, content in files.items():
        line += ["--perms", "0755", "--file", str(hand_over(content)), name]
    line += ["--remount-ro", "/", "--chdir", "/bot"]
    for name, value in view.environment_for(launch).items():
        line += ["--setenv", name, value]
    line += ["--", "/bin/sh", "-c", _LAUNCHER, str(view.data_bytes(launch) >> 10), *launch.command]
    line = ["/bin/sh", "-c", _HOLDER, "holder", *line]
    return [*_drop_root(sources), *line] if os.geteuid() == 0 else line


@functools.cache
def _tool(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise SandboxError(f"The sandbox needs {name}, which is not installed.")


@functools.cache
def _devices() -> list[str]:
    line = []
    for device in view.DEVICES:
        line += ["--dev-bind", device, device]
    for name, target in view.DEVICE_LINKS.items():
        line += ["--symlink", target, f"/dev/{name}"]
    return line


@functools.cache
def _host_view(paths: tuple[Path, ...]) -> tuple[list[str], tuple[Path, ...]]:
    """The arguments that show the system and these paths, and the places that they come from."""
    line: list[str] = []
    shown: list[Path] = []
    sources = []
    for path in [*map(Path, view.SYSTEM), *sorted(hop for each in paths for hop in _hops(each))]:
        if not path.exists() or any(map(path.is_relative_to, shown)):
            continue
        shown.append(path)
        if path.is_symlink() and (path.is_file() or path.parent == Path("/")):
            line += ["--symlink", os.readlink(path), str(path)]
        else:
            sources.append(path.resolve())
            line += ["--ro-bind", str(sources[-1]), str(path)]
    return line, tuple(sources)


def _hops(path: Path) -> Iterator[Path]:
    """A file with each link on the way to it, since a runtime finds its home by following them."""
    yield path
    while path.is_symlink() and path.is_file():
        path = Path(os.path.normpath(path.parent / os.readlink(path)))
        yield path


def _drop_root(sources: tuple[Path, ...]) -> list[str]:
    """Real root escapes the limit on processes, even in a sandbox, so it becomes nobody first."""
    # This also clears its other groups. Unlike setpriv, it spends no time on looking up names.
    line = [_tool("unshare"), f"--setuid={NOBODY}", f"--setgid={NOBODY}", "--"]
    closed = {source: gate for source in sources if (gate := _closed_folder_above(source))}
    if not closed:
        return line
    # Nobody cannot reach a toolchain in a private home. So an outer bubblewrap, in a mount table
    # of its own, puts an open folder in the home's place that holds the toolchain alone.
    outer = [_tool("bwrap"), "--dev-bind", "/", "/"]
    for gate in sorted(set(closed.values())):
        outer += ["--tmpfs", str(gate)]
    for source in closed:
        outer += ["--dir", str(source.parent), "--ro-bind", str(source), str(source)]
    return [*outer, "--", *line]


@functools.lru_cache(maxsize=256)
def _closed_folder_above(path: Path) -> Path | None:
    for folder in reversed(path.parents):
        found = folder.stat()
        if not found.st_mode & (stat.S_IXGRP if found.st_gid == NOBODY else stat.S_IXOTH):
            return folder
    return None
