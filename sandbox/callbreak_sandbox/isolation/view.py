"""What a program is shown of the host, and the limits that it starts with, under every kind."""

import os
from pathlib import Path

from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.processes import MAX_PROCESSES, STACK_MIB, Launch
from callbreak_sandbox.working_folder import WorkingFolder

# Not the whole of /usr: sites are often installed under /usr/local or /usr/src.
SYSTEM = ["/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/bin", "/lib", "/lib64"]
SYSTEM += ["/etc/alternatives", "/etc/ld.so.cache"]

# No terminals, which all sandboxes would draw from one pool.
DEVICES = ("/dev/null", "/dev/zero", "/dev/urandom")
DEVICE_LINKS = {"random": "urandom", "shm": "/tmp", "fd": "/proc/self/fd"}
DEVICE_LINKS |= {"stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"}
HOSTS = b"127.0.0.1 localhost sandbox\n"
SHARED_AT = "/upload"
MAX_OPEN_FILES = 512
CORE_PATTERN = Path("/proc/sys/kernel/core_pattern")

ADVICE_ON_LIMITS = (
    f"A hard limit here is lower than a bot's, such as its stack of {STACK_MIB} MiB. "
    "`ulimit -H -a` lists them. Raise it."
)

_ENVIRONMENT = {"PATH": "/usr/bin:/bin", "HOME": "/tmp", "USER": "bot", "LANG": "C.UTF-8"}


def environment_for(launch: Launch) -> dict[str, str]:
    return {**_ENVIRONMENT, **launch.environment}


def working_folder_for(launch: Launch) -> WorkingFolder:
    folder, program = WorkingFolder(launch), launch.command[0]
    if not (os.path.isabs(program) or folder.has_file(program)):
        raise SandboxError(f"The sandbox did not start: {program} cannot be run")
    return folder


def core_bytes() -> int:
    """The limit on core dumps. At 0 the kernel still starts the host's handler, but not at 1."""
    import resource  # This module loads on Windows too.

    if resource.getrlimit(resource.RLIMIT_CORE)[1] != 0:
        return 1
    if CORE_PATTERN.read_bytes().startswith(b"|"):
        raise SandboxError(
            "The host hands crashes to a program. To keep bots from it, the hard limit on core "
            "dumps (`ulimit -H -c`) must be above 0."
        )
    return 0


def room_bytes(launch: Launch) -> int:
    """For files. Larger than the limit, so that a program which fills it is stopped for memory."""
    return (launch.memory_mib + 128) << 20


def data_bytes(launch: Launch) -> int:
    """Only a backstop for when nobody is watching: it would turn "memory" into a crash."""
    # Each thread's stack counts in full here, used or not.
    return (4 * launch.memory_mib + 8192 + MAX_PROCESSES * STACK_MIB) << 20
