"""Landlock's rules: what a program may do with the files that it can name."""

import os
import stat
import struct

from callbreak_sandbox.linux.calls import syscall

_CREATE_RULESET, _ADD_RULE = 444, 445
_ASK_VERSION = _PATH_BENEATH = 1

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 2, 4, 8
_MAKE_DEVICES = 1 << 6 | 1 << 11
_TRUNCATE = 1 << 14
# The only rights that a rule for a single file may hold.
_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_OWN_SOCKETS_AND_SIGNALS_ONLY = 3

READ = _EXECUTE | _READ_FILE | _READ_FOLDER
STREAM = _WRITE_FILE | _READ_FILE | _READ_FOLDER
OWN = (_TRUNCATE << 1) - 1 & ~_MAKE_DEVICES


def landlock_version() -> int:
    """0 where there is none."""
    try:
        return syscall(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Refuses all that it has not been told to allow. Its owner closes `file`."""

    def __init__(self) -> None:
        version = landlock_version()
        # Truncation came with version 3, and scopes with 6. Both are second locks: a program owns
        # no file outside its folders, can name no socket, and shares its user with nobody.
        self._handled = (_TRUNCATE << 1 if version >= 3 else _TRUNCATE) - 1
        scopes = _OWN_SOCKETS_AND_SIGNALS_ONLY if version >= 6 else 0
        request = struct.pack("=QQQ", self._handled, 0, scopes)
        self.file = syscall(_CREATE_RULESET, request, len(request), 0)

    def allow(self, rights: int, path: str, inside: int) -> None:
        place = os.open(path, os.O_PATH | os.O_NOFOLLOW, dir_fd=inside)
        try:
            if not stat.S_ISDIR(os.fstat(place).st_mode):
                rights &= _OF_A_FILE
            rule = struct.pack("=Qi", rights & self._handled, place)
            syscall(_ADD_RULE, self.file, _PATH_BENEATH, rule, 0)
        finally:
            os.close(place)
