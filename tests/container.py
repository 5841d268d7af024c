"""Runs a command as root in a default container would: python -m tests.container COMMAND...

It can then make no namespace or mount, and has only the capabilities that the sandbox says it
needs, all of which Docker gives. `--without NAME` takes away a capability, or `landlock`.
"""

import argparse
import ctypes
import errno
import os
import sys

import pyseccomp

from callbreak_sandbox.isolation.landlock.requirements import CAPABILITIES

_DROP_FROM_BOUNDING_SET = 24
_NAMESPACE_BITS = (17, 25, 26, 27, 28, 29, 30)


def in_container(*without):
    """What to put before a command. Another user than root gets no Landlock sandbox anyway."""
    return [sys.executable, "-P", __file__, *(f"--without={name}" for name in without), "--"]


def restrict(without):
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for call in ["unshare", "setns", "mount", "umount2", "pivot_root", "fsopen", "open_tree"]:
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), call)
    for bit in _NAMESPACE_BITS:
        asked = pyseccomp.Arg(0, pyseccomp.MASKED_EQ, 1 << bit, 1 << bit)
        rules.add_rule(pyseccomp.ERRNO(errno.EPERM), "clone", asked)
    for call in ["clone3", *(["landlock_create_ruleset"] if "landlock" in without else [])]:
        rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), call)
    kept = {number for name, (number, _) in CAPABILITIES.items() if name not in without}
    for number in set(range(64)) - kept:
        ctypes.CDLL(None).prctl(_DROP_FROM_BOUNDING_SET, ctypes.c_long(number))
    rules.load()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--without", action="append", default=[])
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    restrict(options.without)
    os.execvp(options.command[0], options.command)
