"""Tries the sandbox and the languages on this host, and says how to mend what fails."""

from callbreak_sandbox import choice
from callbreak_sandbox.cached import kept_unless
from callbreak_sandbox.errors import SandboxError, UploadError
from callbreak_sandbox.languages import LANGUAGES, Language, toolchain_of
from callbreak_sandbox.processes import Launch
from callbreak_sandbox.programs import Program, build_program
from callbreak_sandbox.running import StoppedError, watching
from callbreak_sandbox.scratch import scratch_folder

_TRIAL_MS = 15_000
_TRIAL_MIB = 512


@kept_unless(lambda problem: problem)
def sandbox_problem() -> str | None:
    """Why no Python program runs in the sandbox here, and how to mend it. None if one does."""
    if problem := choice.choose().problem:
        return problem
    python = LANGUAGES["python"]
    try:
        _try(Program(python.key, ("-c", python.hello), {}).launch(_TRIAL_MIB, {}))
    except SandboxError as error:
        return f"The bots' Python does not work. {error}\n{_advice_on(python)}"
    return None


def isolation_in_use() -> str | None:
    """The kind of sandbox in which programs run here. None if there is none."""
    return None if sandbox_problem() else choice.choose().kind


def language_problem(language: Language, sandboxed: bool) -> str | None:
    """Builds and runs a small program. Says what went wrong and how to mend it, if anything did."""
    try:
        toolchain_of(language)
        if not language.hello:
            return None
        with scratch_folder() as folder:
            source = folder / f"Bot{language.suffixes[0]}"
            source.write_text(f"{language.hello}\n")
            _try(build_program(source, folder / "built", sandboxed).launch(_TRIAL_MIB, {}))
    except (UploadError, SandboxError) as error:
        return f"{error}\n{_advice_on(language)}"
    return None


def python_has(module: str, sandboxed: bool) -> bool:
    python = LANGUAGES["python"]
    program = Program(python.key, ("-c", f"import {module}; {python.hello}"), {}, sandboxed)
    try:
        _try(program.launch(_TRIAL_MIB, {}))
    except SandboxError:
        return False
    return True


def _advice_on(language: Language) -> str:
    if not language.program:
        return "It runs only on Linux."
    command = f" (sudo apt install {language.package})" if language.package else ""
    return (
        f"Install it{command}, or set {language.variable} to a "
        f"{language.program} that every user can read."
    )


def _try(launch: Launch) -> None:
    """Raises SandboxError unless the program prints "hello"."""
    said = bytearray()
    with watching() as watch:
        try:
            exit = watch.start(launch, lambda _, chunk: said.extend(chunk)).run_to_exit(_TRIAL_MS)
        except StoppedError as stopped:
            raise SandboxError(f"A trial program was stopped ({stopped.reason}).") from None
    if exit.status != 0 or b"hello" not in said:
        raise SandboxError(
            f"A trial program {exit}: {said.decode(errors='replace').strip()[-500:]}"
        )
