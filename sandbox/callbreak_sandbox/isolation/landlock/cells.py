"""Gives each sandbox a cell: a root folder and a user id that no other live sandbox has.

A cell is held by a lock on its private folder, which only its own group can enter. The sandbox's
init holds the same lock, so a cell stays taken until its last process is gone, whoever is killed.
"""

import fcntl
import os
import re
import shutil
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.landlock.mirror import DOWN, HOME, MAX_CELLS, PRIVATE
from callbreak_sandbox.linux.descriptors import closed_with
from callbreak_sandbox.linux.proc import read_proc

# Ids that systems give to nobody else. The second range is for a container that has only 65,536.
_USER_RANGES = (range(0x7000_0000, 0x7800_0000), range(40_960, 59_904))


def first_user() -> int:
    """Containers share a kernel but not their locks, so each takes a block of ids of its own."""
    # No two live namespaces have the same number, and the kernel gives out the lowest first.
    place = os.stat("/proc/self/ns/mnt").st_ino
    for users in _USER_RANGES:
        if _is_mapped(users, "uid_map") and _is_mapped(users, "gid_map"):
            blocks = users[::MAX_CELLS]
            return blocks[place % len(blocks)]
    raise SandboxError("This container has too few user ids to give each bot one. It needs 65,536.")


def may_be_a_cell(user: int) -> bool:
    return any(user in users for users in _USER_RANGES)


def _is_mapped(users: range, table: str) -> bool:
    rows = [list(map(int, row.split())) for row in read_proc(f"/proc/self/{table}").splitlines()]
    # A kernel without user namespaces has no such table, and every id.
    return not rows or any(low <= users.start and users.stop <= low + n for low, _, n in rows)


class Cell:
    """`root` and `private` are descriptors of its folders. `down` leads from one to the mirror."""

    def __init__(self, cleanup: ExitStack) -> None:
        for number in range(MAX_CELLS):
            with ExitStack() as held:
                if self._take(number, held):
                    cleanup.push(held.pop_all())
                    self.user = first_user() + number
                    self.down = "/".join([DOWN] * (number + 1))
                    os.fchown(self.private, 0, self.user)
                    os.fchmod(self.private, 0o750)
                    return
        raise SandboxError(f"All {MAX_CELLS} sandboxes of this host are in use.")

    def _take(self, number: int, held: ExitStack) -> bool:
        root = f"{HOME}{f'/{DOWN}' * (MAX_CELLS - number)}"
        self.root = closed_with(held, os.open(root, os.O_RDONLY | os.O_DIRECTORY))
        with suppress(FileExistsError):
            os.mkdir(PRIVATE, 0o700, dir_fd=self.root)
        self.private = closed_with(
            held, os.open(PRIVATE, os.O_RDONLY | os.O_DIRECTORY, dir_fd=self.root)
        )
        try:
            fcntl.flock(self.private, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        if os.listdir(self.private):
            # Its last referee and init were both killed. Their program may not be gone yet.
            if _has_processes(os.fstat(self.private).st_gid):
                return False
            self.empty()
        return True

    def unlock(self) -> None:
        """For init's copy of the lock too, which it may not have closed yet."""
        fcntl.flock(self.private, fcntl.LOCK_UN)

    def empty(self) -> None:
        """Only once its last process is gone."""
        for name in os.listdir(self.private):
            try:
                os.unlink(name, dir_fd=self.private)
            except IsADirectoryError:
                self._remove_folder(name)

    def _remove_folder(self, name: str) -> None:
        try:
            shutil.rmtree(name, dir_fd=self.private)
        except (RecursionError, OSError):  # A program can nest folders deeper than Python can go.
            place = f"/proc/self/fd/{self.private}"
            if subprocess.run(["/bin/rm", "-rf", name], cwd=place, check=False).returncode:
                raise


def _has_processes(user: int) -> bool:
    """Those that have ended but were never reaped count too, as they do against its limit."""
    owner = re.compile(rb"\nUid:\t%d\t" % user)
    return any(owner.search(read_proc(f"{each}/status")) for each in Path("/proc").glob("[0-9]*"))
