"""Puts the adapter in front of a bot that was written for the Smartbots contest."""

import socket
import time
from dataclasses import replace
from pathlib import Path

from callbreak_arena.errors import InputError
from callbreak_sandbox.languages import LANGUAGES, toolchain_of
from callbreak_sandbox.processes import Launch

PORT = 7000
_ADAPTER = "smartbots_adapter.py"


def behind_adapter(server: Launch) -> Launch:
    """The adapter starts the server, so the two share one sandbox, one clock and one memory."""
    if not server.sandboxed:
        _require_free_port()
    python = toolchain_of(LANGUAGES["python"])
    adapter = [str(python.program), "-I", "-S", f"../library/{_ADAPTER}", str(PORT)]
    return replace(
        server,
        command=[*adapter, *server.command],
        listens=True,
        library={**server.library, _ADAPTER: Path(__file__).with_name(_ADAPTER).read_bytes()},
        paths=list(dict.fromkeys([*server.paths, *python.paths])),
    )


def _require_free_port() -> None:
    """Otherwise the adapter would play with whichever program has it."""
    for _ in range(20):
        try:
            socket.create_server(("127.0.0.1", PORT)).close()
            return
        except OSError:
            time.sleep(0.1)  # The last match's server may still be on its way out.
    raise InputError(
        f"Without a sandbox a Smartbots bot needs this machine's port {PORT}, which is in use. "
        "Stop the program that has it."
    )
