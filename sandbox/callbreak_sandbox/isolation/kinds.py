"""The kinds of isolation, best first: one entry each. This module loads on any system."""

from contextlib import ExitStack

from callbreak_sandbox.isolation.landlock import requirements as landlock
from callbreak_sandbox.isolation.namespaces import requirements as namespaces
from callbreak_sandbox.isolation.sandbox import Isolation, Sandbox
from callbreak_sandbox.processes import Launch


# Each is imported late, since it loads only on Linux, and only with libseccomp.
def _start_in_namespaces(launch: Launch, cleanup: ExitStack) -> Sandbox:
    from callbreak_sandbox.isolation.namespaces.sandbox import NamespaceSandbox

    return NamespaceSandbox(launch, cleanup)


def _start_under_landlock(launch: Launch, cleanup: ExitStack) -> Sandbox:
    from callbreak_sandbox.isolation.landlock.sandbox import LandlockSandbox

    return LandlockSandbox(launch, cleanup)


ISOLATIONS = {
    "namespaces": Isolation(
        title="namespaces",
        start=_start_in_namespaces,
        missing_part=namespaces.missing_part,
        advice=namespaces.advice,
    ),
    "landlock": Isolation(
        title="Landlock",
        start=_start_under_landlock,
        missing_part=landlock.missing_part,
        advice=landlock.advice,
    ),
}
