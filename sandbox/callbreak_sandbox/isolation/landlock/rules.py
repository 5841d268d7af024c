"""Landlock's rules: what a program may do with the files that it can name."""

import os
import stat
import struct

from callbreak_sandbox.linux.calls import syscall

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
# All those of version 2. Truncation is not among them, but a program may write to no file outside
# its folders in any case. To handle it would make each open look at every folder up to the top.
_HANDLED = (1 << 14) - 1
# The only rights that a rule for a single file may hold.
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE
_OWN_SOCKETS_AND_SIGNALS_ONLY = 3

READ = _EXECUTE | _READ_FILE | _READ_FOLDER
STREAM = _WRITE_FILE | _READ_FILE | _READ_FOLDER
OWN = _HANDLED & ~_MAKE_DEVICES


def landlock_version() -> int:
    """0 where there is none."""
    try:
        return syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Refuses all that it has not been told to allow. Its owner closes `file`."""

    def __init__(self) -> None:
        # A second lock, where there is one: it can name no socket, and shares its user with nobody.
        scopes = _OWN_SOCKETS_AND_SIGNALS_ONLY if landlock_version() >= 6 else 0
        request = struct.pack("=QQQ", _HANDLED, 0, scopes)
        self.file = syscall(_CREATE_RULESET, request, len(request), 0)

    def allow(self, rights: int, path: str, inside: int) -> None:
        place = os.open(path, os.O_PATH | os.O_NOFOLLOW, dir_fd=inside)
        try:
            if not stat.S_ISDIR(os.fstat(place).st_mode):
                rights &= _OF_A_FILE
            rule = struct.pack("=Qi", rights, place)
            syscall(_ADD_RULE, self.file, _PATH_BENEATH, rule, 0)
        finally:
            os.close(place)
