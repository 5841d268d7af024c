"""Fills the folder in which a program starts. It needs no mounts, so any isolation can use it.

The folder is the program's own, and it may write anywhere in it. To keep a start quick, only the
smaller files of a large upload are copied. The rest are links to the stored files, which the
isolation must show read-only.
"""

import os
import shutil
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path, PurePosixPath

from callbreak_sandbox.processes import Launch

MAX_COPIED_BYTES = 16 * 1024 * 1024
_MODE = 0o755
# At the top these could hide a module of the same name, or change how others are loaded.
_CODE_SUFFIXES = (".py", ".pyc", ".so", ".js", ".mjs", ".cjs")
_CODE_NAMES = ("package.json", "node_modules")


class WorkingFolder:
    def __init__(self, launch: Launch, may_share: bool = True) -> None:
        self._files = launch.files
        self._entry_folder = PurePosixPath(launch.entry_folder)
        self._folders, self._sizes = _survey(launch.files)
        self.copied_bytes = 0
        self.shared: set[str] = set()
        # Some compilers refuse a link, and a build happens only once.
        may_share = may_share and isinstance(launch.files, Path) and not launch.builds
        for name in sorted(self._sizes, key=lambda name: (self._sizes[name], name)):
            if may_share and self.copied_bytes + self._sizes[name] > MAX_COPIED_BYTES:
                self.shared.add(name)
            else:
                self.copied_bytes += self._sizes[name]

    def has_file(self, name: str) -> bool:
        return str(PurePosixPath(name)) in self._sizes

    def share(self) -> Path | None:
        """The stored folder that links will point into, opened to any user who is shown it."""
        if not (self.shared and isinstance(self._files, Path)):
            return None
        for name in ["", *self._folders, *self.shared]:
            found = (self._files / name).stat()
            # Landlock sets that time ahead, and in version 0.2.0 let bots write notes in the ctime.
            if found.st_mode & 0o777 != _MODE or found.st_atime > time.time():
                (self._files / name).chmod(_MODE)
        return self._files.resolve()

    def fill(
        self,
        home: str,
        shared_at: str = "",
        as_owner: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """`home` is an empty folder. `shared_at` is where the program sees what `share` gave."""
        with as_owner():
            for name in self._folders:
                os.mkdir(f"{home}/{name}", _MODE)
            for name in self.shared:
                os.symlink(f"{shared_at}/{name}", f"{home}/{name}")
        for name in self._sizes.keys() - self.shared:
            with as_owner():
                copy = open(f"{home}/{name}", "xb", opener=_open_to_run)  # noqa: SIM115
            with copy:
                if isinstance(self._files, Path):
                    with open(f"{self._files}/{name}", "rb", buffering=0) as stored:
                        shutil.copyfileobj(stored, copy)
                else:
                    copy.write(self._files[name])
        with as_owner():
            for path in self._data_beside_entry():
                _give_plain_name(home, path)

    def _data_beside_entry(self) -> list[PurePosixPath]:
        if not self._entry_folder.parts:
            return []
        start = f"{self._entry_folder}/"
        names = [name for name in [*self._folders, *self._sizes] if name.startswith(start)]
        return [
            path
            for path in map(PurePosixPath, names)
            if path.parent == self._entry_folder
            and path.suffix not in _CODE_SUFFIXES
            and path.name not in _CODE_NAMES
            and f"{path}/__init__.py" not in self._sizes
        ]


def _open_to_run(path: str, flags: int) -> int:
    return os.open(path, flags, _MODE)


def _give_plain_name(home: str, path: PurePosixPath) -> None:
    """A name that the top already has keeps its meaning."""
    plain, real = f"{home}/{path.name}", f"{home}/{path}"
    if os.path.lexists(plain):
        return
    if sys.platform != "win32":
        os.symlink(path, plain)
    elif os.path.isdir(real):  # There, only an administrator may make a symbolic link.
        shutil.copytree(real, plain)
    else:
        shutil.copyfile(real, plain)


def _survey(files: Path | Mapping[str, bytes]) -> tuple[list[str], dict[str, int]]:
    """The folders, each before those inside it, and the size of each file."""
    if not isinstance(files, Path):
        parents = {str(each) for name in files for each in PurePosixPath(name).parents}
        return sorted(parents - {"."}), {name: len(content) for name, content in files.items()}
    prefixes, sizes = [""], {}
    for prefix in prefixes:
        with os.scandir(files / prefix) as entries:
            for entry in entries:
                if entry.is_dir():
                    prefixes.append(f"{prefix}{entry.name}/")
                else:
                    sizes[prefix + entry.name] = entry.stat().st_size
    return [prefix[:-1] for prefix in prefixes[1:]], sizes
