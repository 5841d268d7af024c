"""Recognises the engine's WebAssembly, which is `house:master`, among an upload's files."""

import base64
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from callbreak_arena.engine.machine import BINARY
from callbreak_sandbox.errors import UploadError
from callbreak_sandbox.uploads.archives import MB, Member

MASTER = "house:master"
# Much of the binary is its learnt weights, which another build of the same source has too.
PIECES, ENOUGH = 16, 4
# A multiple of 3, so that a piece can be found in base64.
PIECE_BYTES = 48
LEAST_BYTES = 10_000
MAX_BYTES = 50 * MB


def has_engine(members: Sequence[Member]) -> bool:
    """Under any name, inside a larger file, or in base64. Small files are searched first."""
    room, searched, found = MAX_BYTES, set(), set()
    for member in sorted(members, key=lambda each: each.size):
        if LEAST_BYTES <= member.size <= room:
            room -= member.size
            searched.add(member.path)
    with suppress(UploadError):
        for chunk in (part for each in members if each.path in searched for part in each.chunks()):
            found |= {
                each for each in _pieces() if each in chunk or base64.b64encode(each) in chunk
            }
    return len(found) >= ENOUGH


@cache
def _pieces() -> list[bytes]:
    binary = BINARY.read_bytes()
    pieces = (binary[at : at + PIECE_BYTES] for at in range(0, len(binary), PIECE_BYTES))
    # Any file can have a row of zeros.
    varied = [each for each in pieces if len(set(each)) > PIECE_BYTES // 2]
    return [varied[n * len(varied) // PIECES] for n in range(PIECES)]
