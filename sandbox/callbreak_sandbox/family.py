"""Finds and ends all that a program has started, on any system and with no sandbox."""

import secrets
from contextlib import suppress

import psutil


class Family:
    """Make it before the program starts, and add `mark` to the program's environment."""

    def __init__(self) -> None:
        # A child inherits this even in a session of its own, and after its parent has ended.
        self.mark = {f"CALLBREAK_FAMILY_{secrets.token_hex(8).upper()}": "1"}
        self._strangers = set(psutil.pids())

    def kill(self, program: int | None) -> None:
        """`program` is None once it has been reaped."""
        killed: set[psutil.Process] = set()
        # Again and again, since one can start another just before it is killed.
        while found := self._members(program) - killed:
            killed |= found
            for process in found:
                with suppress(psutil.Error):
                    process.kill()

    def _members(self, program: int | None) -> set[psutil.Process]:
        """The processes that have the mark, and all below them."""
        members = []
        children: dict[int, list[psutil.Process]] = {}
        for pid in set(psutil.pids()) - self._strangers:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                children.setdefault(process.ppid(), []).append(process)
                if pid == program or self.mark.keys() <= process.environ().keys():
                    members.append(process)
        for member in members:
            members += children.pop(member.pid, [])
        return set(members)
