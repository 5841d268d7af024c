"""Chooses the kind of isolation: the first in which a program really starts."""

import os
import sys
from typing import NamedTuple

from callbreak_sandbox.cached import kept_unless
from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.isolation.kinds import ISOLATIONS
from callbreak_sandbox.isolation.sandbox import SETUP_S
from callbreak_sandbox.processes import Exit, Launch


class Choice(NamedTuple):
    """One of the two is None."""

    kind: str | None
    problem: str | None


@kept_unless(lambda found: found.problem)
def choose() -> Choice:
    if problem := _missing_for_every_kind():
        return Choice(None, problem)
    problems: list[str] = []
    for kind, isolation in ISOLATIONS.items():
        problem = isolation.missing_part() or _problem_in_trial(kind)
        if problem is None:
            return Choice(kind, None)
        # The first kind goes last, because its advice can end in lines to paste.
        problems.insert(0, f"With {isolation.title}: {problem}")
    return Choice(None, "\n".join(["No kind of sandbox works here.", *problems]))


def _missing_for_every_kind() -> str | None:
    if sys.platform != "linux":
        return "The sandbox needs Linux. On Windows, WSL 2 will do."
    try:
        import callbreak_sandbox.isolation.syscalls  # noqa: F401
    except (ImportError, OSError, RuntimeError) as error:
        return (
            f"The system call filter cannot be loaded ({error}). It needs the Python package "
            "pyseccomp, and libseccomp: sudo apt install libseccomp2"
        )
    if not os.path.exists("/proc/thread-self/children"):
        return "The sandbox needs a kernel built with CONFIG_PROC_CHILDREN, as Debian's is."
    return None


def _problem_in_trial(kind: str) -> str | None:
    try:
        _try(kind)
    except (SandboxError, OSError) as error:
        return f"{error}\n{ISOLATIONS[kind].advice(str(error))}"
    return None


def _try(kind: str) -> None:
    # Imported late, since these load only on Linux.
    from callbreak_sandbox.jail import Jail
    from callbreak_sandbox.linux.cores import one_core

    launch = Launch(command=["/bin/sh", "-c", "exit 7"], files={}, memory_mib=64)
    with one_core() as cores:
        jail = Jail(launch, kind, next(cores))
        try:
            jail.close_input()
            if (exit := jail.wait_for_exit(SETUP_S)) != Exit(7, None):
                raise SandboxError(f"A trial program {exit or 'did not end'}.")
        finally:
            jail.close()
