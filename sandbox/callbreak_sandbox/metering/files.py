"""Counts the room that a sandbox's files take, in file systems of its own or in folders on disk."""

import os
import stat
import time
from contextlib import suppress

_FILE_BYTES = 1024
_LEAST_ON_DISK_BYTES = 4096
_LEAST_MAPPED_BYTES = 256 * 1024
# Folders on disk are measured by walking them. One that is past these counts as too large.
_MAX_ENTRIES, _MAX_DEPTH = 50_000, 100
TOO_LARGE = 1 << 60
# So that at most a fifth of the watcher's time goes on that.
_RESTS_PER_WALK = 4
# A rest ends early when the disk's free room has changed by this much.
_SLACK_BYTES = 8 << 20


def file_system_bytes(file_systems: tuple[int, ...]) -> int:
    return sum(
        (usage.f_blocks - usage.f_bfree) * usage.f_frsize
        + (usage.f_files - usage.f_ffree) * _FILE_BYTES
        for usage in map(os.fstatvfs, file_systems)
    )


class Folders:
    def __init__(self, folders: tuple[int, ...]) -> None:
        self._folders = folders
        self._bytes = self._entries = self._disk_bytes = 0
        self._next_walk = 0.0
        # Whether the last count came of a walk, and not of an earlier one.
        self.is_exact = False

    def held_bytes(self) -> int:
        disk_bytes = file_system_bytes(self._folders[:1])
        changed = abs(disk_bytes - self._disk_bytes) > _SLACK_BYTES
        self.is_exact = changed or time.monotonic() >= self._next_walk
        if self.is_exact:
            began, self._entries, self._disk_bytes = time.thread_time(), 0, disk_bytes
            self._bytes = sum(self._walk(folder, 0) for folder in self._folders)
            if self._entries > 100:
                self._next_walk = time.monotonic() + (time.thread_time() - began) * _RESTS_PER_WALK
        return self._bytes

    def _walk(self, folder: int, depth: int) -> int:
        """By descriptors and past no link, since the program may be changing it all meanwhile."""
        total = 0
        with os.scandir(folder) as entries:
            for entry in entries:
                self._entries += 1
                if self._entries > _MAX_ENTRIES or depth > _MAX_DEPTH:
                    return TOO_LARGE
                with suppress(OSError):  # It has just been moved or removed.
                    found = entry.stat(follow_symlinks=False)
                    total += max(found.st_blocks * 512, _LEAST_ON_DISK_BYTES)
                    if stat.S_ISDIR(found.st_mode):
                        total += self._walk_into(entry.name, folder, depth + 1)
        return total

    def _walk_into(self, name: str, parent: int, depth: int) -> int:
        folder = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
        try:
            return self._walk(folder, depth)
        finally:
            os.close(folder)


class MappedFiles:
    """Files on disk that have been deleted and closed, and that only a mapping keeps.

    Nothing tells their size. But they hold no more than what went unexplained as they appeared:
    what the program wrote, less what its other files grew by. Later only a mapping can fill them.
    """

    def __init__(self) -> None:
        # The inodes of those that appeared together, and the most that they then held.
        self._groups: dict[frozenset[int], int] = {}
        self._unexplained = 0

    def held_bytes(self, extents: dict[int, int], unexplained: int, is_exact: bool) -> int:
        """`unexplained` is the sum since the start. `extents` has an entry for each such file."""
        groups = {
            left: size
            for inodes, size in self._groups.items()
            if (left := inodes.intersection(extents))
        }
        if fresh := frozenset(extents).difference(*groups):
            groups[fresh] = unexplained - self._unexplained
        for inodes, size in groups.items():
            groups[inodes] = max(size, sum(max(extents[n], _LEAST_MAPPED_BYTES) for n in inodes))
        if is_exact:
            self._groups, self._unexplained = groups, unexplained
        return sum(groups.values())
