"""One copy of the system and the toolchains, which every cell can reach from its own root.

Nothing can be mounted, and no link leads up out of a root. But a link can lead down. So the cells'
roots lie one inside another, and the mirror lies inside the last:

    HOME/_/.../_/      the root of cell 1, with usr -> _/_/usr
               _/      the root of cell 0, with usr -> _/usr
                 _/    the mirror

Its files are copies, and root's. Hard links would share their owner with the host's files, and
their time of last reading, which any cell could set and any other could see.
"""

import fcntl
import functools
import hashlib
import json
import os
import shutil
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.landlock.disk import hide_readings
from callbreak_sandbox.isolation.view import DEVICES, HOSTS, SYSTEM
from callbreak_sandbox.linux.proc import read_proc

# Not a setting: the locks in it must be the same for every process that gives out the same users.
HOME = Path("/var/cache/callbreak-sandbox")
MAX_CELLS = 256
DOWN = "_"
MIRROR = HOME.joinpath(*[DOWN] * (MAX_CELLS + 1))
STACK_MAPS = "/etc/stack-maps"
_STAMPS = HOME / "stamps"
# One of these changes whenever a system package does.
_PACKAGE_RECORDS = (Path("/var/lib/dpkg/status"), Path("/var/lib/rpm"), Path("/etc/ld.so.cache"))

_DEVICE_LINKS = {"random": "urandom", "shm": "/tmp", "fd": "/proc/self/fd"}
_DEVICE_LINKS |= {"stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"}


class View(NamedTuple):
    """Each is a path with no link above it, the same on the host and under the mirror."""

    sources: tuple[Path, ...]
    links: tuple[Path, ...]


def show(paths: Sequence[Path]) -> View:
    """Brings the system and these paths up to date in the mirror."""
    return _show(tuple(paths), tuple(map(_mark, (HOME, *paths, *_PACKAGE_RECORDS))))


@functools.lru_cache(maxsize=64)
def _show(paths: tuple[Path, ...], marks: tuple[str, ...]) -> View:
    """`marks` is only there to be part of the cache's key."""
    links: set[Path] = set()
    found = {_follow(path, links) for path in (*map(Path, SYSTEM), *paths) if path.exists()}
    sources = [path for path in sorted(found) if found.isdisjoint(path.parents)]
    view = View(tuple(sources), tuple(link for link in links if found.isdisjoint(link.parents)))
    with _locked():
        _forget_what_is_gone()
        for path in (*view.sources, *view.links):
            _refresh(path)
        _furnish()
    return view


def _follow(path: Path, links: set[Path]) -> Path:
    """Where a path really leads. Notes each link on the way, since a program will follow it too."""
    here = Path("/")
    for part in path.parts[1:]:
        step = here.parent if part == ".." else here / part
        if step.is_symlink():
            links.add(step)
            step = _follow(here / os.readlink(step), links)
        here = step
    return here


@contextmanager
def _locked() -> Iterator[None]:
    HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    home = os.open(HOME, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        found = os.fstat(home)
        if found.st_uid != 0:
            raise SandboxError(f"{HOME} must belong to root.")
        os.fchmod(home, 0o700)
        fcntl.flock(home, fcntl.LOCK_EX)
        if not _STAMPS.exists():
            _make_folders(HOME, MIRROR)
            _STAMPS.mkdir()
        yield
    finally:
        os.close(home)


def _mark(path: Path | str) -> str:
    try:
        found = os.lstat(path)
    except OSError:
        return ""
    return f"{found.st_ino} {found.st_mtime_ns}"


def _stamp(source: Path) -> str:
    """Changes when a package is added to a folder or to the system, without a walk of it all."""
    names = [] if source.is_symlink() or not source.is_dir() else sorted(os.listdir(source))
    near = (f"{source}/{name}" for name in names)
    marks = map(_mark, (str(source), *near, *map(str, _PACKAGE_RECORDS)))
    return hashlib.sha256(" ".join(marks).encode()).hexdigest()


def _refresh(source: Path) -> None:
    if HOME.resolve().is_relative_to(source):
        raise SandboxError(f"A bot cannot be shown {source}, which holds {HOME}.")
    record = _STAMPS / f"{hashlib.sha256(bytes(source)).hexdigest()}.json"
    stamp, copy = json.dumps([str(source), _stamp(source)]), _in_mirror(source)
    if not (record.exists() and record.read_text() == stamp and os.path.lexists(copy)):
        _make_folders(MIRROR, copy.parent)
        _copy(str(source), str(copy))
        record.write_text(stamp)


def _forget_what_is_gone() -> None:
    for record in _STAMPS.iterdir():
        with suppress(ValueError):  # Its writer was killed.
            source = Path(json.loads(record.read_text())[0])
            if os.path.lexists(source):
                continue
            copy = _in_mirror(source)
            # Through a link, this would reach the host's own files.
            if not any(map(os.path.islink, copy.parents[: len(source.parents)])):
                _remove(str(copy))
                with suppress(OSError):
                    os.removedirs(copy.parent)
        record.unlink()


def _in_mirror(path: Path) -> Path:
    return MIRROR / path.relative_to("/")


def _make_folders(top: Path, bottom: Path) -> None:
    for part in bottom.relative_to(top).parts:
        top /= part
        _make_folder(str(top), 0o755)


def _make_folder(path: str, mode: int) -> None:
    """In the place of anything else, above all of a link that leads out to the host."""
    if os.path.islink(path) or not os.path.isdir(path):
        _remove(path)
        os.mkdir(path)
    os.chmod(path, mode)
    hide_readings(path)


def _remove(path: str) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    elif os.path.lexists(path):
        os.unlink(path)


def _copy(source: str, copy: str) -> None:
    """Folders that are there already stay, because running programs have rules that name them."""
    found = os.lstat(source)
    if stat.S_ISDIR(found.st_mode):
        _make_folder(copy, found.st_mode & 0o755)
        names = set(os.listdir(source))
        for name in set(os.listdir(copy)) - names:
            _remove(f"{copy}/{name}")
        for name in names:
            with suppress(FileNotFoundError):  # A package is being removed.
                _copy(f"{source}/{name}", f"{copy}/{name}")
    elif stat.S_ISLNK(found.st_mode):
        _link(os.readlink(source), copy)
    elif not (stat.S_ISREG(found.st_mode) and found.st_mode & stat.S_IROTH):
        _remove(copy)
    elif not _is_current(copy, found):
        _remove(copy)
        copy_file(source, copy)


def _is_current(copy: str, source: os.stat_result) -> bool:
    try:
        found = os.lstat(copy)
    except FileNotFoundError:
        return False
    if os.path.samestat(found, source) or found.st_atime < time.time():
        return False
    return (found.st_size, found.st_mtime_ns) == (source.st_size, source.st_mtime_ns)


def copy_file(source: str, copy: str) -> None:
    """What comes of it can be changed by no program."""
    found = os.stat(source)
    shutil.copyfile(source, copy)
    os.chmod(copy, found.st_mode & 0o755)
    os.utime(copy, ns=(found.st_atime_ns, found.st_mtime_ns))
    hide_readings(copy)


def _link(target: str, path: str) -> None:
    if not (os.path.islink(path) and os.readlink(path) == target):
        _remove(path)
        os.symlink(target, path)
    hide_readings(path)


def _furnish() -> None:
    """Adds the files that are the sandbox's own."""
    for name in ("dev", "etc"):
        _make_folder(f"{MIRROR}/{name}", 0o755)
    for name, target in _DEVICE_LINKS.items():
        _link(target, f"{MIRROR}/dev/{name}")
    for device in DEVICES:
        if not os.path.lexists(f"{MIRROR}{device}"):
            os.mknod(f"{MIRROR}{device}", stat.S_IFCHR, os.stat(device).st_rdev)
        if os.lstat(f"{MIRROR}{device}").st_mode & 0o777 != 0o666:
            os.chmod(f"{MIRROR}{device}", 0o666)
        hide_readings(f"{MIRROR}{device}")
    for name, content in {"/etc/hosts": HOSTS, STACK_MAPS: _stack_maps()}.items():
        path, draft = Path(f"{MIRROR}{name}"), MIRROR / "etc" / "draft"
        if path.is_symlink() or not path.exists() or path.read_bytes() != content:
            draft.write_bytes(content)
            draft.chmod(0o644)
            draft.replace(path)
        hide_readings(str(path))


def _stack_maps() -> bytes:
    """Stands for /proc/self/maps, in which the C library looks up the top of the main stack.

    Mono does not start without that. The kernel puts a stack anywhere in the last 17 GiB of
    addresses, so these lines cover them all, and the first that fits ends a little above it.
    """
    start_of_stack = int(read_proc("/proc/self/stat").rpartition(b")")[2].split()[25])
    top, step = 1 << start_of_stack.bit_length(), 8 << 20
    return b"".join(
        b"%x-%x rw-p 00000000 00:00 0 [stack]\n" % (start, start + step + (1 << 20))
        for start in range(top - step, top - (17 << 30), -step)
    )
