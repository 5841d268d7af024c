"""Counts the memory that a sandbox holds and the host cannot take back.

That is its processes' own pages and page tables, its shared mappings, the files that it has
written, and what the kernel keeps for it. Pages of the files that it came with are the host's
cache, and are not counted.
"""

import functools
import os
import re
import socket
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from callbreak_sandbox.linux.proc import read_proc, written_bytes
from callbreak_sandbox.metering.files import TOO_LARGE, Folders, MappedFiles, file_system_bytes
from callbreak_sandbox.metering.open_files import OpenFiles
from callbreak_sandbox.metering.tree import Member, reaped_faults

_KIB = 1024
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
# What the kernel can hold for each of these, out of sight.
_THREAD_BYTES = 32 * _KIB
_SIGNAL_BYTES = 128
_MAPPING_RECORD_BYTES = 400
_CONNECTION_BYTES = 4096 * _KIB
_CLOSED_CONNECTION_BYTES = 256
_LEAST_MAPPING_BYTES = 2048 * _KIB
# Reading the connections' queues is slow, and so few cannot hold much more than they are charged.
_FEW_CONNECTIONS = 4

_STATUS = re.compile(rb"\n(VmSize|RssAnon|VmPTE|VmSwap|SigQ):\s+(\d+)")
_SHARE = re.compile(rb"\n(?:Pss_Anon|SwapPss):\s+(\d+)")
# Anonymous shared mappings are among these, as /dev/zero.
_DELETED = re.compile(rb"(?m)^(\w+)-(\w+) ...(.) (\w+) \S+ (\d+) +/(dev/zero)?.* \(deleted\)$")
_SOCKETS = re.compile(rb"sockets: used (\d+)|TCP6?: inuse (\d+)(?: orphan \d+ tw (\d+))?")
_QUEUES = re.compile(rb" [0-9A-F]{2} ([0-9A-F]{8}):([0-9A-F]{8}) ")

Status = dict[bytes, int]


class Scales:
    def __init__(
        self,
        init: int,
        limit_bytes: int,
        *,
        file_systems: tuple[int, ...],
        folders: tuple[int, ...],
        own_network: bool,
        as_owner: Callable[[], AbstractContextManager[None]],
    ) -> None:
        """These are as in `Tree`. The files that it has at the start are not counted."""
        self._init, self._limit_bytes, self._as_owner = init, limit_bytes, as_owner
        self._file_systems, self._own_network = file_systems, own_network
        self._folders = Folders(folders) if folders else None
        self._mapped_files = MappedFiles()
        self._mappings: dict[int, int] = {}
        self._faults, self._pages = reaped_faults(init), 0
        at_start = self._file_bytes()
        self._tare = at_start if at_start < TOO_LARGE else 0

    def weigh(self, members: dict[int, Member]) -> int:
        files = self._file_bytes() - self._tare
        with self._as_owner():
            spaces = dict(self._address_spaces(members))
            held = max(files, 0)
            held += sum(len(each.threads) for each in members.values()) * _THREAD_BYTES
            held += max((status[b"SigQ"] for status in spaces.values()), default=0) * _SIGNAL_BYTES
            held += sum(status[b"VmPTE"] for status in spaces.values()) * _KIB
            pages = sum(status[b"RssAnon"] + status[b"VmSwap"] for status in spaces.values()) * _KIB
            try:
                held += self._out_of_sight(list(spaces), self._unseen_bytes(members, pages), files)
                if held + pages > self._limit_bytes and len(spaces) > 1:
                    # Forks share most of their pages. Sharing them out is exact, but slow.
                    rollups = b"".join(_read_own(folder, "smaps_rollup") for folder in spaces)
                    pages = sum(map(int, _SHARE.findall(rollups))) * _KIB
            except PermissionError:
                # A process that hides from its watcher must not pass, nor void the match.
                return self._limit_bytes + 1
        return min(held + pages, 1 << 50)

    def _file_bytes(self) -> int:
        on_disk = self._folders.held_bytes() if self._folders else 0
        return file_system_bytes(self._file_systems) + on_disk

    def _address_spaces(self, members: dict[int, Member]) -> Iterator[tuple[str, Status]]:
        # Between vfork and exec a child lives in its parent's memory, and would double it.
        borrowers: dict[int, int] = {}
        for pid, member in members.items():
            # A main thread that has ended shows no memory, though the others live on.
            living = [thread for thread in member.threads if thread.state not in b"ZX"]
            if pid == self._init or not living or not (status := _status(living[0].folder)):
                continue
            for thread in living:
                if thread.state == b"D" and thread.children:
                    borrowers[thread.children[-1]] = status[b"VmSize"]
            if borrowers.get(pid) == status[b"VmSize"]:
                status |= {b"RssAnon": 0, b"VmSwap": 0, b"VmPTE": 0}
            yield living[0].folder, status

    def _unseen_bytes(self, members: dict[int, Member], pages: int) -> int:
        """What it has touched since the last weighing, and does not show as its own pages."""
        faults = sum(
            each.own_faults * (pid != self._init) + each.reaped_faults
            for pid, each in members.items()
        )
        unseen = (faults - self._faults) * _PAGE_BYTES - max(pages - self._pages, 0)
        self._faults, self._pages = faults, pages
        return max(unseen, 0)

    def _out_of_sight(self, processes: list[str], unseen_bytes: int, file_bytes: int) -> int:
        opened, records = OpenFiles(), 0
        # By inode, how far into each the program could write by way of its mappings.
        shared: dict[int, int] = {}
        deleted: dict[int, int] = {}
        for process in processes:
            with _unless_ending(process):
                opened.add(process, self._limit_bytes)
            maps = _read_own(process, "maps")
            records += maps.count(b"\n") * _MAPPING_RECORD_BYTES
            if records > self._limit_bytes:
                break
            for found in _DELETED.findall(maps) if b"(deleted)" in maps else []:
                start, end, sharing, offset, inode, is_anonymous = found
                extent = int(offset, 16) + int(end, 16) - int(start, 16) if sharing == b"s" else 0
                extents = shared if is_anonymous else deleted
                extents[int(inode)] = max(extents.get(int(inode), 0), extent)
        held = records + opened.held_bytes() + self._shared_bytes(shared, unseen_bytes)
        held += self._socket_bytes(len(opened.sockets))
        if self._folders:
            still_open = sum(opened.deleted.values())
            unexplained = sum(map(_written, processes)) - file_bytes - still_open
            mapped = {inode: deleted[inode] for inode in deleted.keys() - opened.deleted.keys()}
            held += still_open
            held += self._mapped_files.held_bytes(mapped, unexplained, self._folders.is_exact)
        return held

    def _shared_bytes(self, extents: dict[int, int], unseen_bytes: int) -> int:
        """A shared mapping keeps its pages while any part is mapped, so it counts in full."""
        # A new one may have been filled and then cut short since the last weighing.
        known = self._mappings
        least = max(_LEAST_MAPPING_BYTES, unseen_bytes // max(len(extents.keys() - known), 1))
        self._mappings = {n: max(known.get(n, least), extent) for n, extent in extents.items()}
        return sum(self._mappings.values())

    def _socket_bytes(self, open_sockets: int) -> int:
        if not self._own_network:
            return open_sockets * _full_socket_bytes()
        network = f"/proc/{self._init}/net"
        counts = _SOCKETS.findall(read_proc(f"{network}/sockstat"))
        if counts and counts[0][0] != b"0":
            counts += _SOCKETS.findall(read_proc(f"{network}/sockstat6"))
        sockets, connections, closed = (sum(int(row[n] or 0) for row in counts) for n in range(3))
        queued = 0
        if connections > _FEW_CONNECTIONS:
            queues = _QUEUES.findall(read_proc(f"{network}/tcp") + read_proc(f"{network}/tcp6"))
            queued = sum(int(size, 16) for pair in queues for size in pair)
        held = sockets * _full_socket_bytes() + closed * _CLOSED_CONNECTION_BYTES
        return held + max(connections * _CONNECTION_BYTES, queued)


def _status(process: str) -> Status:
    """Empty if the process has ended, or is ending and has let go of its memory."""
    status = {key: int(n) for key, n in _STATUS.findall(read_proc(f"{process}/status"))}
    return status if len(status) == 5 else {}


@contextmanager
def _unless_ending(process: str) -> Iterator[None]:
    """For files that only the process's owner may read. While a process ends, root owns them."""
    try:
        yield
    except PermissionError:
        if _status(process):
            raise


def _read_own(process: str, name: str) -> bytes:
    with _unless_ending(process):
        return read_proc(f"{process}/{name}")
    return b""


def _written(process: str) -> int:
    with _unless_ending(process):
        return written_bytes(process.partition("/task/")[0])
    return 0


@functools.cache
def _full_socket_bytes() -> int:
    """A buffer that is nearly full takes one more message, whose room the kernel can double."""
    with socket.socket(socket.AF_UNIX) as sample:
        sizes = (socket.SO_SNDBUF, socket.SO_RCVBUF)
        return 3 * max(sample.getsockopt(socket.SOL_SOCKET, size) for size in sizes)
