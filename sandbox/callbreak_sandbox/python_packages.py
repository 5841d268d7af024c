"""Which packages a Python bot finds installed. The answer comes from inside a sandbox."""

import json

from callbreak_sandbox.cached import kept_unless
from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.processes import STDOUT
from callbreak_sandbox.programs import Program
from callbreak_sandbox.running import StoppedError, watching

_MS, _MIB = 15_000, 512
# Backwards, so that of two with one name, the one that an import would find is kept.
_ASK = """
import importlib.metadata, json
found = [each.metadata for each in importlib.metadata.distributions()][::-1]
print(json.dumps({m["Name"].lower(): m["Version"] for m in found if m and "Name" in m}))
"""


@kept_unless(lambda packages: not packages)
def python_packages() -> dict[str, str]:
    """Each one's version, by its name. Empty if the bots' Python cannot say."""
    said = bytearray()

    def hear(stream: int, chunk: bytes) -> None:
        if stream == STDOUT:
            said.extend(chunk)

    try:
        with watching() as watch:
            launch = Program("python", ("-c", _ASK), {}).launch(_MIB, {})
            watch.start(launch, hear).run_to_exit(_MS)
        return dict(json.loads(said))
    except (SandboxError, StoppedError, ValueError):
        return {}
