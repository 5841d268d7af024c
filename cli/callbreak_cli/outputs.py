"""The file that --out names: what it may replace, and how replays get there."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import Replay, encode_replay
from callbreak_cli.replay_choice import holds_other_than_replays

replays_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the replays, one a line."
)


def require_folder_of(out: Path) -> None:
    if not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")


def check_replays_out(out: Path | None) -> None:
    if out:
        require_folder_of(out)
        if holds_other_than_replays(out):
            raise InputError(f"--out would overwrite {out}, which is not a file of replays.")


@contextmanager
def writing_replays(out: Path | None) -> Iterator[Callable[..., None]]:
    """Opens the file late, so that a run which cannot play leaves an older one as it was."""
    with ExitStack() as stack:
        file = None

        def write(*replays: Replay) -> None:
            nonlocal file
            if out:
                file = file or stack.enter_context(out.open("wb"))
                file.write(b"".join(map(encode_replay, replays)))
                file.flush()

        yield write
