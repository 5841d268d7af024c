"""Lays out the root folder of one sandbox, and writes the rules that go with it.

/seat                            the private folder, which holds:
/bot, /tmp, /library, /upload    as under namespaces, but on disk
/proc/self/exe, /proc/self/fd    the program's path, and named pipes for its streams
/usr, /etc, /dev and the rest    links down into the mirror
"""

import os
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from callbreak_sandbox.isolation.landlock.cells import PRIVATE, Cell, may_be_a_cell
from callbreak_sandbox.isolation.landlock.disk import hide_readings
from callbreak_sandbox.isolation.landlock.mirror import DOWN, STACK_MAPS, View, copy_file
from callbreak_sandbox.isolation.landlock.rules import OWN, READ, STREAM, Ruleset
from callbreak_sandbox.isolation.sandbox import Streams
from callbreak_sandbox.isolation.view import SHARED_AT
from callbreak_sandbox.linux.calls import making_files_as
from callbreak_sandbox.processes import Launch
from callbreak_sandbox.working_folder import WorkingFolder

_TMP = Path("/tmp")
_PRIVATE_LINKS = {name: f"{PRIVATE}/{name}" for name in ("bot", "tmp", "library", "upload")}
_PRIVATE_LINKS["proc"] = PRIVATE
_PROC_LINKS = {"self": ".", "fd": ".", "maps": STACK_MAPS}


def lay_out(cell: Cell, launch: Launch, folder: WorkingFolder, view: View) -> None:
    """No program runs in the cell yet, so nothing in it can lead this astray."""
    private = f"/proc/self/fd/{cell.private}"
    for name in ["bot", "tmp", *(["tmp/out"] if launch.builds else [])]:
        _make_folder(f"{private}/{name}")
        os.chown(f"{private}/{name}", cell.user, cell.user)
    folder.fill(f"{private}/bot", SHARED_AT, partial(making_files_as, cell.user, cell.user))
    if launch.library:
        _make_folder(f"{private}/library")
    for name, content in launch.library.items():
        with open(f"{private}/library/{name}", "xb") as file:
            os.fchmod(file.fileno(), 0o755)
            file.write(content)
    if stored := folder.share():
        for name in folder.shared:
            _make_parents(f"{private}/upload", Path(name))
            _share(f"{stored}/{name}", f"{private}/upload/{name}")
    # Runtimes find their libraries by this.
    program = launch.command[0]
    whole = os.path.realpath(program) if os.path.isabs(program) else f"/bot/{program}"
    os.symlink(os.path.normpath(whole), f"{private}/exe")
    if "maps" not in os.listdir(cell.private):
        _make_proc(private)
    _link_down(cell, view)
    # Other cells can see these, or the next program in this one.
    for name in (".", *_PROC_LINKS):
        hide_readings(f"{private}/{name}")


def _share(stored: str, place: str) -> None:
    """By a hard link if it can, since the file is large and the arena's own."""
    if not may_be_a_cell(os.stat(stored).st_uid):
        with suppress(OSError):  # It is on another disk.
            os.link(stored, place)
    if os.path.lexists(place):
        hide_readings(place)
    else:
        copy_file(stored, place)


def _make_proc(private: str) -> None:
    """The private folder also stands for /proc, /proc/self and /proc/self/fd."""
    for name, target in _PROC_LINKS.items():
        with suppress(FileExistsError):
            os.symlink(target, f"{private}/{name}")


def _make_folder(path: str) -> None:
    os.mkdir(path)
    os.chmod(path, 0o755)


def _make_parents(top: str, path: Path) -> None:
    for parent in reversed(path.parents):
        with suppress(FileExistsError):
            _make_folder(str(top / parent))


def _link_down(cell: Cell, view: View) -> None:
    paths = (*view.sources, *view.links)
    tops = {"dev", "etc", *(path.parts[1] for path in paths)}
    links = {name: f"{cell.down}/{name}" for name in tops} | _PRIVATE_LINKS
    present = set(os.listdir(cell.root))
    for name in present - {DOWN, PRIVATE, *links}:
        os.unlink(name, dir_fd=cell.root)
    for name in links.keys() - present:
        os.symlink(links[name], name, dir_fd=cell.root)
    for name in links:
        hide_readings(f"/proc/self/fd/{cell.root}/{name}")
    # What the host keeps under its /tmp must appear in the program's.
    tmp = f"/proc/self/fd/{cell.private}/tmp"
    for path in paths:
        if path.parts[1] == _TMP.name:
            _make_parents(tmp, path.relative_to(_TMP))
            os.symlink(f"/{cell.down}{path}", f"{tmp}/{path.relative_to(_TMP)}")


def open_streams(cell: Cell, ours: ExitStack, theirs: ExitStack) -> tuple[Streams, Streams]:
    """The watcher's ends and the program's. They have names, so that /dev/stdin can be opened."""
    their_input, our_input = _named_pipe(cell, "0", theirs, ours)
    our_output, their_output = _named_pipe(cell, "1", ours, theirs)
    our_errors, their_errors = _named_pipe(cell, "2", ours, theirs)
    os.set_blocking(their_input, True)
    return (
        Streams(our_input, our_output, our_errors),
        Streams(their_input, their_output, their_errors),
    )


def _named_pipe(cell: Cell, name: str, reading: ExitStack, writing: ExitStack) -> tuple[int, int]:
    os.mkfifo(name, dir_fd=cell.private)
    reader = os.open(name, os.O_RDONLY | os.O_NONBLOCK, dir_fd=cell.private)
    reading.callback(os.close, reader)
    writer = os.open(name, os.O_WRONLY, dir_fd=cell.private)
    writing.callback(os.close, writer)
    os.fchmod(reader, 0o666)
    return reader, writer


def rules_for(cell: Cell, view: View, cleanup: ExitStack) -> int:
    rules = Ruleset()
    cleanup.callback(os.close, rules.file)
    for path in (*view.sources, "/etc/hosts", STACK_MAPS):
        rules.allow(READ, f"{cell.down}{path}", cell.root)
    rules.allow(STREAM, f"{cell.down}/dev", cell.root)
    rules.allow(READ, ".", cell.private)
    for name, rights in {"bot": OWN, "tmp": OWN, "1": STREAM, "2": STREAM}.items():
        rules.allow(rights, name, cell.private)
    return rules.file
