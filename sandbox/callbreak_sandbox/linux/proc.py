"""Reads a file of /proc, whose process may end at any moment."""

import errno
import os


def read_proc(path: str, short: bool = False) -> bytes:
    """Empty if the process has gone. A `short` file comes whole in the first read."""
    chunks = []
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            while chunk := os.read(file, 65536):
                if short:
                    return chunk
                chunks.append(chunk)
        finally:
            os.close(file)
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ESRCH, errno.ENXIO, errno.EINVAL):
            raise
    return b"".join(chunks)
