"""The commands that build and start a program in each language.

Commands run in the program's folder. What a build leaves in OUT is later found in BUILT.
"""

import os
import re
import sys
from pathlib import Path, PurePosixPath
from typing import NamedTuple

OUT = "../tmp/out"
BUILT = ".build"
_PROGRAM = "program.exe" if sys.platform == "win32" else "program"
_CPP_SUFFIXES = (".cpp", ".cc", ".cxx")
_MAX_SCANNED_BYTES = 1024 * 1024

C_MAIN = re.compile(rb"^[ \t]*(?:(?:int|void|auto|signed|int32_t)\s{1,99})?main ?\(", re.MULTILINE)
JAVA_MAIN = re.compile(rb"\bvoid\s{1,99}main ?\(")
RUST_MAIN = re.compile(rb"\bfn\s{1,99}main ?\(")
GO_MAIN = re.compile(rb"\bfunc\s{1,99}main ?\(")


class Recipe(NamedTuple):
    """The arguments of the compiler, if there is a build, and then those of the runtime."""

    build: list[str] | None
    start: list[str]


def script(folder: Path, entry: PurePosixPath, debug: bool) -> Recipe:
    # Plain where it can be, since a traceback repeats it.
    return Recipe(
        None, [str(entry) if entry.parts[0][0].isalnum() and entry.suffix else _argument(entry)]
    )


def c(folder: Path, entry: PurePosixPath, debug: bool) -> Recipe:
    units = _c_units(folder, entry, (".c",))
    return _native(["-std=gnu17", *_c_options(entry, debug), "-x", "c", *units, "-lm"])


def cpp(folder: Path, entry: PurePosixPath, debug: bool) -> Recipe:
    units = _c_units(folder, entry, _CPP_SUFFIXES)
    options = ["-std=gnu++20", *_c_options(entry, debug), "-x", "c++", *units]
    if c_units := [unit for unit in _c_units(folder, entry, (".c",)) if unit not in units]:
        options += ["-x", "c", *c_units]
    return _native(options)


def _c_options(entry: PurePosixPath, debug: bool) -> list[str]:
    # -iquote, so that an author's own time.h does not hide the system's.
    headers = ["-iquote", ".", "-iquote", _argument(entry.parent), "-I", "include"]
    return [*(["-g", "-O0"] if debug else ["-O2"]), "-pthread", "-fmax-errors=20", *headers]


def _c_units(folder: Path, entry: PurePosixPath, suffixes: tuple[str, ...]) -> list[str]:
    """The entry and its fellows, less other programs (tests) and files that are #included."""
    others, included = [], set()
    for path in _files(folder, (".c", ".h", ".hpp", *_CPP_SUFFIXES)):
        text = _head(folder / path)
        if path == entry or not C_MAIN.search(text):
            others.append(path)
            names = re.findall(rb'#[ \t]{0,9}include[ \t]{0,9}"([^"\n]{1,200})"', text)
            included |= {PurePosixPath(name.decode(errors="replace")).name for name in names}
    units = [p for p in others if p.suffix.lower() in suffixes and p.name not in included]
    return list(dict.fromkeys(map(_argument, [entry, *units])))


def rust(folder: Path, entry: PurePosixPath, debug: bool) -> Recipe:
    options = ["--edition=2021", "--crate-name=bot"]
    options += ["-g", "-Copt-level=0"] if debug else ["-Copt-level=3", "-Cstrip=debuginfo"]
    return _native([*options, "--cap-lints=allow", _argument(entry)])


def go(folder: Path, entry: PurePosixPath, debug: bool) -> Recipe:
    if (folder / "go.mod").exists():
        targets = [_argument(entry.parent)]
    else:
        fellows = [
            path
            for path in _files(folder, (".go",))
            if path.parent == entry.parent
            and not path.name.endswith("_test.go")
            and not GO_MAIN.search(_head(folder / path))
        ]
        targets = list(dict.fromkeys(map(_argument, [entry, *fellows])))
    options = ["-gcflags=all=-N -l"] if debug else []
    return Recipe(["build", *options, "-o", f"{OUT}/{_PROGRAM}", *targets], _NATIVE_START)


def java(folder: Path, entry: PurePosixPath, debug: bool) -> Recipe:
    text = re.sub(
        r"(?s)/\*.*?(\*/|\Z)|//[^\n]*", "", _head(folder / entry).decode(errors="replace")
    )
    if public := re.search(r"(?m)^public (?:\w{1,9} ){0,3}class +(\w{1,60})", text):
        # javac wants a public class in a file of its name, which "bot.java" need not be.
        named = entry.with_name(f"{public[1]}.java")
        if not (folder / named).exists():
            (folder / entry).rename(folder / named)
            entry = named
    before_main = re.split(r"\bvoid\s{1,99}main ?\(", text)[0]
    classes = re.findall(r"(?m)^(?:\w{1,9} ){0,4}(?:class|record|enum) +(\w+)", before_main)
    package = re.search(r"(?m)^ {0,9}package +([\w.]+) *;", text)
    main = (f"{package[1]}." if package else "") + (classes[-1] if classes else entry.stem)
    jars = [_argument(path) for path in _files(folder, (".jar",))]
    sources = [p for p in _files(folder, (".java",)) if p == entry or "test" not in p.parts[:-1]]
    options = ["-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-Xmx1g", "-encoding", "UTF-8"]
    options += ["-proc:none", "-nowarn", "-Xmaxerrs", "20", "-d", OUT, *(["-g"] if debug else [])]
    return Recipe(
        [*options, "-cp", os.pathsep.join([".", *jars]), *map(_argument, sources)],
        ["-cp", os.pathsep.join([BUILT, ".", *jars]), main],
    )


_NATIVE_START = [f"./{BUILT}/{_PROGRAM}"]


def _native(options: list[str]) -> Recipe:
    return Recipe([*options, "-o", f"{OUT}/{_PROGRAM}"], _NATIVE_START)


def _files(folder: Path, suffixes: tuple[str, ...]) -> list[PurePosixPath]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() in suffixes)
    return sorted(PurePosixPath(*p.relative_to(folder).parts) for p in found if p.is_file())


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MAX_SCANNED_BYTES)


def _argument(path: PurePosixPath) -> str:
    """With "./" before it, no name can pass for an option."""
    return f"./{path}"
