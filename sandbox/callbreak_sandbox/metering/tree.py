"""Reads the processes of a sandbox from /proc."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from callbreak_sandbox.linux.proc import own_ns, read_proc

_NS_PER_TICK = 10**9 // os.sysconf("SC_CLK_TCK")


class Thread(NamedTuple):
    folder: str
    state: bytes
    children: list[int]


class Member(NamedTuple):
    """One process. `reaped` is the sum over the ended children that it has waited for."""

    own_ns: int
    reaped_ns: int
    own_faults: int
    reaped_faults: int
    threads: list[Thread]


def walk(init: int, known: Iterable[int]) -> dict[int, Member]:
    """Every process, each parent before its children.

    Known ones are asked for by number, because a list of children can miss one that is passing to
    a new parent. A child read before its parent could be counted twice, once as reaped.
    """
    members: dict[int, Member] = {}
    pids = list(dict.fromkeys([init, *known]))
    seen = set(pids)
    for pid in pids:
        if member := _read_member(pid, init):
            members[pid] = member
            fresh = [c for thread in member.threads for c in thread.children if c not in seen]
            seen.update(fresh)
            pids += fresh
    return members


def _read_member(pid: int, session: int) -> Member | None:
    fields = _stat(f"/proc/{pid}")
    used_ns = own_ns(pid)
    # Nothing can leave the sandbox's session, so a stranger has been given this number.
    if not fields or used_ns is None or int(fields[3]) != session or fields[0] == b"X":
        return None
    if int(fields[17]) == 1:
        threads = [_read_thread(f"/proc/{pid}/task/{pid}", fields)]
    else:
        try:
            folders = [f"/proc/{pid}/task/{name}" for name in os.listdir(f"/proc/{pid}/task")]
        except (FileNotFoundError, ProcessLookupError):
            return None
        threads = [_read_thread(folder, _stat(folder)) for folder in folders]
    return Member(
        own_ns=used_ns,
        reaped_ns=_reaped_ns(fields),
        own_faults=int(fields[7]),
        reaped_faults=int(fields[8]),
        threads=threads,
    )


def reaped_ns(pid: int) -> int:
    return _reaped_ns(_stat(f"/proc/{pid}"))


def reaped_faults(pid: int) -> int:
    return sum(map(int, _stat(f"/proc/{pid}")[8:9]))


def _reaped_ns(fields: list[bytes]) -> int:
    return sum(map(int, fields[13:15])) * _NS_PER_TICK


def _read_thread(folder: str, fields: list[bytes]) -> Thread:
    children = list(map(int, read_proc(f"{folder}/children", short=True).split()))
    return Thread(folder, fields[0] if fields else b"X", children)


def is_running(pid: int) -> bool:
    return _stat(f"/proc/{pid}")[:1] == [b"R"]


def _stat(folder: str) -> list[bytes]:
    """The fields after the name, which the program chooses and may fill with brackets."""
    return read_proc(f"{folder}/stat", short=True).rpartition(b")")[2].split()
