"""Tries the sandbox and the languages on this host, and says how to mend what fails."""

import functools
import os
import re
import shutil
import sys
from pathlib import Path

from callbreak_sandbox.errors import InputError, SandboxError
from callbreak_sandbox.languages import LANGUAGES, Language, toolchain_of
from callbreak_sandbox.processes import Launch
from callbreak_sandbox.programs import Program, build_program
from callbreak_sandbox.running import StoppedError, watching
from callbreak_sandbox.scratch import scratch_folder

_TRIAL_MS = 15_000
_TRIAL_MIB = 512
_SETTINGS = Path("/proc/sys")

APPARMOR_PROFILE = """\
abi <abi/4.0>,
profile callbreak-bwrap /usr/bin/bwrap flags=(unconfined) {
  userns,
}"""

_APPARMOR = f"""\
AppArmor keeps ordinary users from making user namespaces, as it does from Ubuntu 24.04 on. \
Let bubblewrap alone make them:

sudo tee /etc/apparmor.d/callbreak-bwrap <<'END'
{APPARMOR_PROFILE}
END
sudo apparmor_parser -r /etc/apparmor.d/callbreak-bwrap"""

_CONTAINER = (
    "The sandbox needs user namespaces and a /proc of its own. A container must be started with "
    "--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
    "--security-opt systempaths=unconfined, and as a user other than root."
)


@functools.cache
def sandbox_problem() -> str | None:
    """Why no Python program runs in the sandbox here, and how to mend it. None if one does."""
    if problem := _missing_part():
        return problem
    try:
        _try(Launch(command=["/bin/sh", "-c", "echo hello"], files={}, memory_mib=_TRIAL_MIB))
    except SandboxError as error:
        if "Unknown option" in str(error):
            return f"{error}\nThe sandbox needs bubblewrap 0.8 or later. Upgrade it."
        return f"{error}\n{advice_on_namespaces(_SETTINGS)}"
    python = LANGUAGES["python"]
    try:
        _try(Program(python.key, ("-c", python.hello), {}).launch(_TRIAL_MIB, {}))
    except SandboxError as error:
        return f"The bots' Python does not work. {error}\n{_advice_on(python)}"
    return None


def language_problem(language: Language, sandboxed: bool) -> str | None:
    """Builds and runs a small program. Says what went wrong and how to mend it, if anything did."""
    try:
        toolchain_of(language)
        with scratch_folder() as folder:
            source = folder / f"Bot{language.suffixes[0]}"
            source.write_text(f"{language.hello}\n")
            _try(build_program(source, folder / "built", sandboxed).launch(_TRIAL_MIB, {}))
    except (InputError, SandboxError) as error:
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


def advice_on_namespaces(settings: Path) -> str:
    def setting(name: str) -> str | None:
        path = settings / name.replace(".", "/")
        return path.read_text().strip() if path.exists() else None

    if setting("kernel.apparmor_restrict_unprivileged_userns") == "1":
        return _APPARMOR
    for name, value in [
        ("kernel.unprivileged_userns_clone", 1),
        ("user.max_user_namespaces", 9999),
    ]:
        if setting(name) == "0":
            return f"User namespaces are turned off. Turn them on: sudo sysctl -w {name}={value}"
    return _CONTAINER


def _advice_on(language: Language) -> str:
    return (
        f"Install it (sudo apt install {language.package}), or set {language.variable} to a "
        f"{language.program} that every user can read."
    )


def _missing_part() -> str | None:
    if sys.platform != "linux":
        return "The sandbox needs Linux. On Windows, WSL 2 will do."
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed. Install it: sudo apt install bubblewrap"
    try:
        import callbreak_sandbox.linux.jail  # noqa: F401
    except (ImportError, OSError, RuntimeError) as error:
        return (
            f"The system call filter cannot be loaded ({error}). It needs the Python package "
            "pyseccomp, and libseccomp: sudo apt install libseccomp2"
        )
    # Before 5.14 the kernel counts all of a user's sandboxes against one limit on processes.
    if [int(part) for part in re.findall(r"\d+", os.uname().release)[:2]] < [5, 14]:
        return "The sandbox needs Linux 5.14 or later. Upgrade the kernel."
    if not os.path.exists("/proc/thread-self/children"):
        return "The sandbox needs a kernel built with CONFIG_PROC_CHILDREN, as Debian's is."
    return None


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
