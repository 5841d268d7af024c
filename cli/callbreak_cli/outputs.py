"""The file that --out names: what it may replace, and how replays get there."""

import itertools
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import Replay, encode_replay
from callbreak_arena.replays.files import read_records
from callbreak_cli.terminal import printable

replays_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write the replays, one a line. Older replays in FILE are kept as FILE.bak.",
)


def require_folder_of(out: Path) -> None:
    if not out.parent.is_dir():
        raise InputError(f"Cannot write {out}: there is no folder {out.parent}.")


def check_replays_out(out: Path | None) -> None:
    """Before any work is done. Only replays are ever replaced."""
    if out is None:
        return
    require_folder_of(out)
    for file in itertools.takewhile(_has_content, (out, _backup_of(out))):
        if not _holds_replays(file):
            raise InputError(
                f"--out would overwrite {file}, which is not a plain file of replays. "
                "Give another name, or delete that file first."
            )


def keep_older_replays(out: Path) -> None:
    """A command that is repeated by mistake must not cost the run before it."""
    if _has_content(out):
        # A copy, so that `out` keeps its permissions and its links.
        backup = shutil.copy(out, _backup_of(out))
        click.echo(printable(f"The older replays of {out} are kept in {backup}."), err=True)


@contextmanager
def writing_replays(out: Path | None) -> Iterator[Callable[..., None]]:
    """Opens the file late, so that a run which cannot play leaves an older one as it was."""
    with ExitStack() as stack:
        file = None

        def write(*replays: Replay) -> None:
            nonlocal file
            if out is None:
                return
            if file is None:
                keep_older_replays(out)
                file = stack.enter_context(out.open("wb"))
            file.write(b"".join(map(encode_replay, replays)))
            file.flush()

        yield write


def _backup_of(out: Path) -> Path:
    """Beside the real file, since `out` may be a name such as /dev/stdout."""
    return Path(f"{out.resolve() if out.is_symlink() else out}.bak")


def _has_content(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


def _holds_replays(file: Path) -> bool:
    """A season's file does not count: it is also the proof of that season."""
    try:
        first = next(read_records(file))
        return not first.is_season and bool(first.decode(Replay))
    except InputError:
        return False
