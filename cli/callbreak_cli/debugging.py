"""Gets a bot of the author's own ready for a debugger, and hands it over at the chosen request."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.resources import files
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bots import Bot, build_bot
from callbreak_cli.options import name_of, ready_bots
from callbreak_sandbox.processes import Launch
from callbreak_sandbox.scratch import scratch_folder

_HOOK = "callbreak_breakpoint"


@dataclass(frozen=True)
class DebuggedBot(Bot):
    # Once this file names the terminal, a Python bot stops at `breakpoint()`.
    note: Path

    def launch(self, limits: Limits) -> Launch:
        launch = super().launch(limits)
        hook = (files("callbreak_arena.authoring") / "breakpoint_hook.py").read_bytes()
        variables = {"PYTHONBREAKPOINT": f"{_HOOK}.stop", "CALLBREAK_TERMINAL_NOTE": str(self.note)}
        return replace(
            launch,
            library={**launch.library, f"{_HOOK}.py": hook},
            environment={**launch.environment, **variables},
        )

    def wait_for_debugger(self, pid: int) -> None:
        click.echo(f"The bot is process {pid}. {self._how_to_stop(pid)}", err=True)
        sys.stdin.readline()
        if sys.stdin.isatty():
            ends = ["CONIN$", "CONOUT$"] if sys.platform == "win32" else [os.ttyname(0)] * 2
            self.note.write_text("\n".join(ends), encoding="utf-8")

    def _how_to_stop(self, pid: int) -> str:
        source = self.program.files
        if self.program.language == "python":
            if sys.stdin.isatty():
                return "Press Enter, and it will stop at breakpoint()."
            return "breakpoint() needs a terminal. Attach a debugger, then press Enter."
        if self.program.language in ("c", "cpp", "rust", "go") and isinstance(source, Path):
            return (
                f"In another terminal, run:\n\n    gdb -p {pid} -d {shlex.quote(str(source))}\n\n"
                "Put sudo before it if gdb is not permitted to attach. "
                "Type `break FUNCTION` and `continue` there, then press Enter here."
            )
        return "Attach to it, then press Enter."


@contextmanager
def ready_to_debug(argument: str) -> Iterator[list[Bot]]:
    """As `ready_bots` with no sandbox, but built with symbols and without optimisation."""
    path = Path(argument)
    with scratch_folder() as folder:
        if not (argument and path.exists()):  # A house bot, or a mistake to be explained.
            with ready_bots([argument], sandboxed=False) as (bot,):
                yield [DebuggedBot(bot.name, bot.program, folder / "terminal")]
            return
        try:
            bot = build_bot(name_of(path), path, folder / "built", sandboxed=False, debug=True)
        except InputError as error:
            raise InputError(f"{argument}: {error}") from None
        yield [DebuggedBot(bot.name, bot.program, folder / "terminal")]
