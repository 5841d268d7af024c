"""The languages that a program can be written in: one entry each."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from callbreak_sandbox.errors import UploadError, quoted
from callbreak_sandbox.languages import recipes, toolchains
from callbreak_sandbox.languages.toolchains import Toolchain


@dataclass(frozen=True, kw_only=True)
class Language:
    key: str
    title: str
    suffixes: tuple[str, ...]
    # The interpreter or compiler, the Debian package that has it, and how to learn its needs.
    program: str
    package: str
    examine: Callable[[Path], Toolchain]
    recipe: Callable[[Path, PurePosixPath, bool], recipes.Recipe]
    # The runtime's command, given the toolchain's program and the memory limit in MiB.
    # A language that compiles to machine code has none.
    runtime: Callable[[Path, int], list[str]] | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    main_function: re.Pattern[bytes] | None = None
    # A runtime's last words when its heap is full.
    out_of_memory: bytes | None = None
    how_to_flush: str | None = None
    # A program that prints "hello", with which the toolchain is tried.
    hello: str

    @property
    def variable(self) -> str:
        """The environment variable with which the operator chooses the toolchain."""
        return f"CALLBREAK_BOT_{self.key.upper()}"

    def is_chosen(self) -> bool:
        return bool(os.environ.get(self.variable))


def _heap_mib(memory_mib: int) -> int:
    """Left to itself a collector lets garbage grow by the host's memory, not the program's."""
    return max(min(memory_mib * 7 // 8, memory_mib - 64), 16)


_TABLE = (
    Language(
        key="python",
        title="Python",
        suffixes=(".py",),
        program="python3",
        package="python3-numpy",
        examine=toolchains.python,
        recipe=recipes.script,
        runtime=lambda python, mib: [str(python), "-s"],
        environment={
            "PYTHONUNBUFFERED": "1",
            "PYTHONUTF8": "1",
            "PYTHONHASHSEED": "0",
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTHONPATH": "../library",
        },
        out_of_memory=b"MemoryError",
        hello='print("hello")',
    ),
    Language(
        key="javascript",
        title="JavaScript",
        suffixes=(".js", ".mjs", ".cjs"),
        program="node",
        package="nodejs",
        examine=toolchains.node,
        recipe=recipes.script,
        runtime=lambda node, mib: [str(node), f"--max-old-space-size={_heap_mib(mib)}"],
        out_of_memory=b"JavaScript heap out of memory",
        how_to_flush="console.log(answer), with no stream of your own in between",
        hello='console.log("hello");',
    ),
    Language(
        key="c",
        title="C",
        suffixes=(".c",),
        program="gcc",
        package="gcc libc6-dev",
        examine=toolchains.gcc,
        recipe=recipes.c,
        main_function=recipes.C_MAIN,
        how_to_flush="fflush(stdout)",
        hello='#include <stdio.h>\nint main(void) { puts("hello"); }',
    ),
    Language(
        key="cpp",
        title="C++",
        suffixes=(".cpp", ".cc", ".cxx"),
        program="g++",
        package="g++",
        examine=toolchains.gcc,
        recipe=recipes.cpp,
        main_function=recipes.C_MAIN,
        out_of_memory=b"std::bad_alloc",
        how_to_flush="std::cout << std::endl, or fflush(stdout)",
        hello='#include <cstdio>\nint main() { std::puts("hello"); }',
    ),
    Language(
        key="java",
        title="Java",
        suffixes=(".java",),
        program="javac",
        package="default-jdk-headless",
        examine=toolchains.java,
        recipe=recipes.java,
        runtime=lambda javac, mib: [
            str(javac.with_stem("java")),
            f"-Xmx{_heap_mib(mib)}m",
            f"-Xmn{_heap_mib(mib) // 8}m",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8",
        ],
        main_function=recipes.JAVA_MAIN,
        out_of_memory=b"java.lang.OutOfMemoryError: Java heap",
        how_to_flush="flush() on the writer",
        hello='class Bot { public static void main(String[] a) { System.out.println("hello"); } }',
    ),
    Language(
        key="rust",
        title="Rust",
        suffixes=(".rs",),
        program="rustc",
        package="rustc",
        examine=toolchains.rust,
        recipe=recipes.rust,
        main_function=recipes.RUST_MAIN,
        out_of_memory=b"memory allocation of",
        how_to_flush="flush() on the writer",
        hello='fn main() { println!("hello"); }',
    ),
    Language(
        key="go",
        title="Go",
        suffixes=(".go",),
        program="go",
        package="golang-go",
        examine=toolchains.go,
        recipe=recipes.go,
        environment={
            "CGO_ENABLED": "0",
            "GOPROXY": "off",
            "GOTOOLCHAIN": "local",
            "GOFLAGS": "-buildvcs=false",
            "GOMEMLIMIT": "{heap_mib}MiB",
        },
        main_function=recipes.GO_MAIN,
        out_of_memory=b"runtime: out of memory",
        how_to_flush="Flush() on the bufio.Writer",
        hello='package main\nimport "fmt"\nfunc main() { fmt.Println("hello") }',
    ),
)

LANGUAGES = {language.key: language for language in _TABLE}


def environment_of(language: Language, memory_mib: int) -> dict[str, str]:
    heap_mib = _heap_mib(memory_mib)
    return {name: value.format(heap_mib=heap_mib) for name, value in language.environment.items()}


def language_of(path: PurePosixPath) -> Language | None:
    return next((each for each in _TABLE if path.suffix.lower() in each.suffixes), None)


def language_named(name: str) -> Language:
    for language in _TABLE:
        if name.lower() in (language.key, language.title.lower()):
            return language
    raise UploadError(f"There is no language {quoted(name)}. Choose from {', '.join(LANGUAGES)}.")
