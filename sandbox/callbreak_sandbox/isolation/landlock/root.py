"""Lays out the root folder of one sandbox, and writes the rules that go with it.

/seat                            the private folder, which holds:
/bot, /tmp, /library, /upload    as under namespaces, but on disk
/proc                            the private folder again: see proc_files.py
/usr, /etc, /dev and the rest    links down into the mirror
"""

import os
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from callbreak_sandbox.isolation.landlock import proc_files
from callbreak_sandbox.isolation.landlock.cells import Cell, may_be_a_cell
from callbreak_sandbox.isolation.landlock.copies import copy_file, hide_readings, make_folder
from callbreak_sandbox.isolation.landlock.mirror import DOWN, PRIVATE, STACK_MAPS, View
from callbreak_sandbox.isolation.landlock.rules import OWN, READ, STREAM, Ruleset
from callbreak_sandbox.isolation.sandbox import Streams
from callbreak_sandbox.isolation.view import SHARED_AT
from callbreak_sandbox.linux.calls import making_files_as
from callbreak_sandbox.linux.descriptors import closed_with
from callbreak_sandbox.processes import Launch
from callbreak_sandbox.working_folder import WorkingFolder

_TMP = Path("/tmp")
_PRIVATE_LINKS = {name: f"{PRIVATE}/{name}" for name in ("bot", "tmp", "library", "upload")}
_PRIVATE_LINKS["proc"] = PRIVATE


def lay_out(cell: Cell, launch: Launch, folder: WorkingFolder, view: View) -> None:
    """No program runs in the cell yet, so nothing in it can lead this astray."""
    private = f"/proc/self/fd/{cell.private}"
    for name in ["bot", "tmp", *(["tmp/out"] if launch.builds else [])]:
        make_folder(f"{private}/{name}")
        os.chown(f"{private}/{name}", cell.user, cell.user)
    folder.fill(f"{private}/bot", SHARED_AT, partial(making_files_as, cell.user, cell.user))
    if launch.library:
        make_folder(f"{private}/library")
    for name, content in launch.library.items():
        with open(f"{private}/library/{name}", "xb") as file:
            os.fchmod(file.fileno(), 0o755)
            file.write(content)
    if stored := folder.share():
        for name in folder.shared:
            _make_parents(f"{private}/upload", Path(name))
            _share(f"{stored}/{name}", f"{private}/upload/{name}")
    proc_files.lay_out(private, launch)
    _link_down(cell, view)
    hide_readings(f"{private}/.")  # Other cells can see it.


def _share(stored: str, place: str) -> None:
    """By a hard link if it can, since the file is large and the arena's own."""
    if not may_be_a_cell(os.stat(stored).st_uid):
        with suppress(OSError):  # It is on another disk.
            os.link(stored, place)
    if os.path.lexists(place):
        hide_readings(place)
    else:
        copy_file(stored, place)


def _make_parents(top: str, path: Path) -> None:
    for parent in reversed(path.parents):
        if not os.path.lexists(top / parent):
            make_folder(str(top / parent))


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
    their_input, our_input = _named_pipe(cell, "self/fd/0", theirs, ours)
    our_output, their_output = _named_pipe(cell, "self/fd/1", ours, theirs)
    our_errors, their_errors = _named_pipe(cell, "self/fd/2", ours, theirs)
    os.set_blocking(their_input, True)
    return (
        Streams(our_input, our_output, our_errors),
        Streams(their_input, their_output, their_errors),
    )


def _named_pipe(cell: Cell, name: str, reading: ExitStack, writing: ExitStack) -> tuple[int, int]:
    os.mkfifo(name, dir_fd=cell.private)
    reader = closed_with(reading, os.open(name, os.O_RDONLY | os.O_NONBLOCK, dir_fd=cell.private))
    writer = closed_with(writing, os.open(name, os.O_WRONLY, dir_fd=cell.private))
    os.fchmod(reader, 0o666)
    return reader, writer


def rules_for(cell: Cell, view: View, cleanup: ExitStack) -> int:
    rules = Ruleset()
    cleanup.callback(os.close, rules.file)
    for path in (*view.sources, "/etc/hosts", STACK_MAPS):
        rules.allow(READ, f"{cell.down}{path}", cell.root)
    rules.allow(STREAM, f"{cell.down}/dev", cell.root)
    rules.allow(READ, ".", cell.private)
    for name, rights in {"bot": OWN, "tmp": OWN, "self/fd/1": STREAM, "self/fd/2": STREAM}.items():
        rules.allow(rights, name, cell.private)
    return rules.file
