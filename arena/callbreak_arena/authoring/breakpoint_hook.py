"""What `breakpoint()` calls in a bot under `rerun --stop-at`.

A bot's standard streams carry the match, so pdb is given the terminal. This runs under the bots'
Python, and so imports nothing of the project's.
"""

import os
import pdb
import sys
from pathlib import Path


def _open_terminal(path: str, flags: int) -> int:
    return os.open(path, flags & ~(os.O_CREAT | os.O_TRUNC) | getattr(os, "O_NOCTTY", 0))


def stop(*arguments: object, **options: object) -> None:
    """Does nothing until a file names the terminal's input and output."""
    note = Path(os.environ["CALLBREAK_TERMINAL_NOTE"])
    if not note.exists():
        return
    keyboard, screen = note.read_text(encoding="utf-8").splitlines()
    # They stay open, since pdb goes on using them after this returns.
    typed = open(keyboard, opener=_open_terminal)  # noqa: SIM115
    shown = open(screen, "w", buffering=1, opener=_open_terminal)  # noqa: SIM115
    pdb.Pdb(stdin=typed, stdout=shown, nosigint=True).set_trace(sys._getframe(1))
