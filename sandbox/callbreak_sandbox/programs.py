"""Turns an upload into a program that can be started, once and for all."""

import json
import shutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from callbreak_sandbox.errors import BuildError, SandboxError
from callbreak_sandbox.languages import (
    LANGUAGES,
    Language,
    environment_of,
    require_installed,
    toolchain_of,
)
from callbreak_sandbox.languages.recipes import BUILT
from callbreak_sandbox.languages.toolchains import BUILD_PATHS
from callbreak_sandbox.processes import Launch
from callbreak_sandbox.running import Reason, Running, StoppedError, watching
from callbreak_sandbox.uploads import STDIO, Protocol, unpack_upload
from callbreak_sandbox.uploads.archives import MAX_UNPACKED_BYTES, MB

BUILD_MS = 120_000
# How long a build may go without using the processor at all. A busy host only slows it down.
STALL_MS = 20_000
BUILD_MEMORY_MIB = 2048
MAX_COMPILER_BYTES = 16 * 1024
_MAX_ARGUMENT_BYTES = 100_000

_MANIFEST = "program.json"
_FILES = "files"


@dataclass(frozen=True)
class Program:
    language: str
    # What follows the runtime's own command.
    arguments: tuple[str, ...]
    files: Path | Mapping[str, bytes]
    sandboxed: bool = True
    protocol: str = STDIO.name

    def launch(self, memory_mib: int, library: Mapping[str, bytes]) -> Launch:
        """Python finds the modules of `library` by their names."""
        language = LANGUAGES[self.language]
        runtime: list[str] = []
        paths: tuple[Path, ...] = ()
        if language.runtime:
            toolchain = toolchain_of(language)
            runtime, paths = language.runtime(toolchain.program, memory_mib), toolchain.paths
        return Launch(
            command=[*runtime, *self.arguments],
            files=self.files,
            memory_mib=memory_mib,
            sandboxed=self.sandboxed,
            library=library,
            environment=environment_of(language, memory_mib),
            paths=paths,
        )


def build_program(
    path: Path,
    into: Path,
    sandboxed: bool = True,
    protocols: Sequence[Protocol] = (STDIO,),
    debug: bool = False,
) -> Program:
    """Unpacks and builds an upload in the new folder `into`, which is removed on any failure."""
    try:
        into.mkdir(parents=True, exist_ok=True)
        if any(into.iterdir()):
            raise SandboxError(f"Cannot build in {into}, which is not empty.")
        try:
            _build(path, into, sandboxed, protocols, debug)
        except BaseException:
            shutil.rmtree(into, ignore_errors=True)
            raise
    except OSError as error:
        raise SandboxError(f"Cannot store the build: {error}") from error
    return open_program(into, sandboxed)


def open_program(folder: Path, sandboxed: bool = True) -> Program:
    """What `build_program` left in a folder, which may have been moved since."""
    try:
        manifest = json.loads((folder / _MANIFEST).read_bytes())
    except (OSError, ValueError) as error:
        raise SandboxError(f"There is no finished build in {folder}: {error}") from error
    files = folder.absolute() / _FILES
    arguments = tuple(manifest["arguments"])
    return Program(manifest["language"], arguments, files, sandboxed, manifest["protocol"])


def _build(
    path: Path, into: Path, sandboxed: bool, protocols: Sequence[Protocol], debug: bool
) -> None:
    files = into / _FILES
    source = unpack_upload(path, files, protocols)
    require_installed(source.language)
    language = LANGUAGES[source.language]
    recipe = language.recipe(files, PurePosixPath(source.entry), debug)
    if len(" ".join([*(recipe.build or []), *recipe.start]).encode()) > _MAX_ARGUMENT_BYTES:
        raise BuildError("The bot has too many source files for one build. Merge some.")
    if recipe.build:
        _compile(language, recipe.build, files, sandboxed)
    if language.runtime is None and not (files / recipe.start[0]).is_file():
        raise BuildError(f"The {language.title} build made no program.")
    manifest = {"language": language.key, "arguments": recipe.start, "protocol": source.protocol}
    (into / _MANIFEST).write_text(json.dumps(manifest))


def _compile(language: Language, arguments: list[str], files: Path, sandboxed: bool) -> None:
    toolchain = toolchain_of(language)
    launch = Launch(
        command=[str(toolchain.program), *arguments],
        files=files,
        memory_mib=BUILD_MEMORY_MIB,
        sandboxed=sandboxed,
        environment=environment_of(language, BUILD_MEMORY_MIB),
        paths=[*BUILD_PATHS, *toolchain.paths],
        builds=True,
    )
    words = bytearray()

    def keep_first_words(stream: int, chunk: bytes) -> None:
        words.extend(chunk[: MAX_COMPILER_BYTES - len(words)])

    with watching() as watch:
        compiler = watch.start(launch, keep_first_words)
        failure = _run_compiler(compiler, sandboxed)
        if not failure and not compiler.process.collect(files / BUILT, MAX_UNPACKED_BYTES):
            failure = f"the built program is larger than {MAX_UNPACKED_BYTES // MB} MB"
    if failure:
        said = words.decode(errors="replace").replace("\0", "").strip()
        raise BuildError(f"The {language.title} build failed: {failure}.\n\n{said}".strip())


def _run_compiler(compiler: Running, sandboxed: bool) -> str | None:
    """Why it failed, if it did."""
    stall = _Stall(compiler)
    compiler.refill(BUILD_MS)
    compiler.process.close_input()
    try:
        # Only a sandbox has a clock for processor time.
        compiler.take_turn(lambda: sandboxed and stall.is_too_long(), BUILD_MS)
    except StoppedError as stopped:
        if stopped.exit is None or stopped.reason != "ended":
            return _limit_broken(stopped.reason)
        return None if stopped.exit.status == 0 else f"the compiler {stopped.exit}"
    return (
        f"the compiler did nothing but wait for {STALL_MS // 1000} s. Check that the source "
        "includes only ordinary files, and no device such as /dev/stdout"
    )


class _Stall:
    """The time since a compiler last used the processor."""

    # If a look comes later than this, the host was frozen, and the compiler is not to blame.
    _LONGEST_GAP_MS = 250

    def __init__(self, compiler: Running) -> None:
        self._process = compiler.process
        self._looked_at = time.monotonic()
        self._used_ms = self._stalled_ms = 0.0

    def is_too_long(self) -> bool:
        now, used_ms = time.monotonic(), self._process.used_ms()
        self._stalled_ms += min((now - self._looked_at) * 1000, self._LONGEST_GAP_MS)
        self._looked_at = now
        if used_ms > self._used_ms and self._stalled_ms <= STALL_MS:
            self._used_ms, self._stalled_ms = used_ms, 0.0
        return self._stalled_ms > STALL_MS


def _limit_broken(reason: Reason) -> str:
    if reason == "memory":
        return f"it needed more than {BUILD_MEMORY_MIB} MiB of memory"
    if reason in ("line", "output"):
        return "the compiler printed too much"
    return f"it did not finish in {BUILD_MS // 1000} s"
