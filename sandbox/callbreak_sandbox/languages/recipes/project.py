"""What a recipe is made from, and what it says.

Commands run in the program's folder. What a build leaves in OUT is later found in BUILT.
"""

import re
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from callbreak_sandbox.languages.language import Language
from callbreak_sandbox.languages.text import MAX_SCANNED_BYTES, as_text, head
from callbreak_sandbox.languages.toolchains import Toolchain

OUT = "../tmp/out"
BUILT = ".build"
_PROGRAM = "program.exe" if sys.platform == "win32" else "program"
NATIVE_OUT = f"{OUT}/{_PROGRAM}"
NATIVE_START = [f"./{BUILT}/{_PROGRAM}"]

_TEST = re.compile(
    r"(^|[/_.-])(?i:(unit_?)?tests?|testing|specs?|bench(es|marks?)?|examples?|g(oogle)?test)"
    r"([/_.-]|$)|[a-z]Tests?[./]"
)


class Recipe(NamedTuple):
    # The build's command, if there is a build, and what follows the language's `run`.
    build: list[str] | None
    start: list[str]
    # A script of drivers/, which is run with `build` as its arguments.
    driver: str | None = None
    # What to add to the compiler's words if it fails.
    advice: str = ""


@dataclass(frozen=True)
class Project:
    folder: Path
    entry: PurePosixPath
    language: Language
    toolchain: Toolchain
    debug: bool
    # Called while the compiler works. It can raise, to end the build.
    on_tick: Callable[[], None] = lambda: None

    @property
    def compiler(self) -> str:
        return str(self.toolchain.program)

    def files(self, *suffixes: str) -> list[PurePosixPath]:
        found = (path for path in self.folder.rglob("*") if path.suffix.lower() in suffixes)
        return sorted(
            PurePosixPath(*p.relative_to(self.folder).parts) for p in found if p.is_file()
        )

    def text(self, path: PurePosixPath | str) -> str:
        return as_text(head(self.folder / path))

    def edit(self, path: PurePosixPath, change: Callable[[str], str]) -> bool:
        """Changes a manifest in this copy of the upload. True if that made a difference."""
        file, before = self.folder / path, self.text(path)
        after = change(before)
        if after == before or file.stat().st_size > MAX_SCANNED_BYTES:
            return False
        file.write_bytes(after.encode())
        return True

    def has_main(self, path: PurePosixPath) -> bool:
        sign = self.language.main_function
        return bool(sign and sign.search(head(self.folder / path)))


def is_test(path: PurePosixPath) -> bool:
    return bool(_TEST.search(str(path)))


def argument(path: PurePosixPath) -> str:
    """With "./" before it, no name can pass for an option."""
    return f"./{path}"


def toml_table(text: str, *keys: str) -> dict[str, Any]:
    """A table of a manifest. A manifest that is broken counts as none."""
    try:
        table: Any = tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}
