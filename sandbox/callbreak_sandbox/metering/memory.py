"""Counts the memory that a sandbox holds and the host cannot take back.

That is its processes' own pages and page tables, its shared mappings, its scratch files and its
sockets. Pages of files on disk are the host's cache, and are not counted.
"""

import os
import re
from collections.abc import Iterator

from callbreak_sandbox.linux.proc import read_proc
from callbreak_sandbox.metering.tree import Member

_KIB = 1024
# What the kernel can hold for each of these, out of sight.
_FILE_BYTES = _KIB
_SOCKET_BYTES = 256 * _KIB
_CONNECTION_BYTES = 4096 * _KIB
_LEAST_MAPPING_BYTES = 2048 * _KIB
# Its record of any mapping, by the length of that mapping's line in /proc.
_BYTES_PER_LISTED_BYTE = 8

_STATUS = re.compile(rb"\n(VmSize|RssAnon|VmPTE|VmSwap):\s+(\d+)")
_SHARE = re.compile(rb"\n(?:Pss_Anon|SwapPss):\s+(\d+)")
_MAPPING = re.compile(rb"(?m)^(\w+)-(\w+) ...s (\w+) \S+ (\d+) +/dev/zero")
_SOCKETS = re.compile(rb"sockets: used (\d+)|TCP6?: inuse (\d+)")


class Scales:
    def __init__(self, init: int, scratch: tuple[int, ...], limit_bytes: int) -> None:
        """`scratch` is as in `Tree`. The files that it holds at the start are not counted."""
        self._init, self._scratch, self._limit_bytes = init, scratch, limit_bytes
        self._mappings: dict[bytes, int] = {}
        self._tare = self._scratch_bytes()

    def weigh(self, members: dict[int, Member]) -> int:
        try:
            return self._add_up(members)
        except PermissionError:
            # A process that hides from its watcher must not pass, nor void the match.
            return self._limit_bytes + 1

    def _add_up(self, members: dict[int, Member]) -> int:
        spaces = dict(self._address_spaces(members))
        held = max(self._scratch_bytes() - self._tare, 0)
        held += self._socket_bytes() + self._mapping_bytes(list(spaces))
        held += sum(status[b"VmPTE"] for status in spaces.values()) * _KIB
        pages = sum(status[b"RssAnon"] + status[b"VmSwap"] for status in spaces.values()) * _KIB
        if held + pages > self._limit_bytes and len(spaces) > 1:
            # Forked processes share most of their pages. Sharing them out is exact, but slow.
            rollups = b"".join(read_proc(f"{folder}/smaps_rollup") for folder in spaces)
            pages = sum(map(int, _SHARE.findall(rollups))) * _KIB
        return held + pages

    def _address_spaces(self, members: dict[int, Member]) -> Iterator[tuple[str, dict[bytes, int]]]:
        # Between vfork and exec a child lives in its parent's memory, and would double it.
        borrowers: dict[int, int] = {}
        for pid, member in members.items():
            # A main thread that has ended shows no memory, though the others live on.
            living = [thread for thread in member.threads if thread.state not in b"ZX"]
            if pid == self._init or not living:
                continue
            found = _STATUS.findall(read_proc(f"{living[0].folder}/status"))
            status = {key: int(kib) for key, kib in found}
            if len(status) < 4:
                continue
            for thread in living:
                if thread.state == b"D" and thread.children:
                    borrowers[thread.children[-1]] = status[b"VmSize"]
            if borrowers.get(pid) != status[b"VmSize"]:
                yield living[0].folder, status

    def _mapping_bytes(self, folders: list[str]) -> int:
        """A shared mapping keeps its pages while any part is mapped, so it counts in full."""
        mappings: dict[bytes, int] = {}
        records = 0
        for folder in folders:
            maps = read_proc(f"{folder}/maps")
            records += len(maps) * _BYTES_PER_LISTED_BYTE
            if records > self._limit_bytes:
                break
            for start, end, offset, inode in _MAPPING.findall(maps) if b"/zero" in maps else []:
                extent = int(offset, 16) + int(end, 16) - int(start, 16)
                known = mappings.get(inode) or self._mappings.get(inode, _LEAST_MAPPING_BYTES)
                mappings[inode] = max(known, extent)
        self._mappings = mappings
        return records + sum(mappings.values())

    def _scratch_bytes(self) -> int:
        return sum(
            (usage.f_blocks - usage.f_bfree) * usage.f_frsize
            + (usage.f_files - usage.f_ffree) * _FILE_BYTES
            for usage in map(os.fstatvfs, self._scratch)
        )

    def _socket_bytes(self) -> int:
        counts = _SOCKETS.findall(read_proc(f"/proc/{self._init}/net/sockstat"))
        if counts and counts[0][0] != b"0":
            counts += _SOCKETS.findall(read_proc(f"/proc/{self._init}/net/sockstat6"))
        return sum(
            int(sockets or 0) * _SOCKET_BYTES + int(connections or 0) * _CONNECTION_BYTES
            for sockets, connections in counts
        )
