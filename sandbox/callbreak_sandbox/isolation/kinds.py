"""The kinds of isolation: one entry each. This module loads on any system."""

from contextlib import ExitStack

from callbreak_sandbox.isolation.namespaces import requirements
from callbreak_sandbox.isolation.sandbox import Isolation, Sandbox, Streams
from callbreak_sandbox.processes import Launch


def _start_in_namespaces(launch: Launch, streams: Streams, cleanup: ExitStack) -> Sandbox:
    # Imported late, since it loads only on Linux, and only with libseccomp.
    from callbreak_sandbox.isolation.namespaces.sandbox import NamespaceSandbox

    return NamespaceSandbox(launch, streams, cleanup)


ISOLATIONS = {
    "namespaces": Isolation(
        start=_start_in_namespaces,
        missing_part=requirements.missing_part,
        advice=requirements.advice,
    ),
}
