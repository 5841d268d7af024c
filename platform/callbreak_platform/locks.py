"""Locks by name, for a rule that no single row stands for, such as that usernames differ."""

from zlib import crc32

from django.db import connection

# PostgreSQL has room for only some thousands of locks, and a class list can name more people.
LOCKS_OF_A_KIND = 256


def lock(kind: str, *names: object) -> None:
    """Until the transaction ends, for those `names` of this kind, or for a kind that has none.

    SQLite needs nothing: it has one writer, and each transaction begins as that writer.
    """
    assert connection.in_atomic_block, "A lock lasts only as long as a transaction."
    if connection.vendor != "postgresql":
        return
    # In one order, so that two transactions cannot each wait for the other.
    numbers = sorted({_number(name) % LOCKS_OF_A_KIND for name in names or [""]})
    with connection.cursor() as cursor:
        for number in numbers:
            cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_number(kind), number])


def _number(name: object) -> int:
    return crc32(str(name).encode()) >> 1
