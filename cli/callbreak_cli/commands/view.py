import tempfile
import webbrowser
from pathlib import Path

import click

from callbreak_arena.replay import Replay
from callbreak_arena.replay_files import read_replays
from callbreak_arena.viewer import standalone_page
from callbreak_cli.terminal import printable
from callbreak_sandbox.errors import InputError


@click.command("view")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="PAGE.html",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the page here instead of opening it.",
)
@click.option(
    "--game",
    metavar="N",
    type=click.IntRange(min=1),
    help="Which replay of a file that holds several.  [default: the first]",
)
def command(file: Path, out: Path | None, game: int | None) -> None:
    """Watch the replay in FILE in a browser.

    The page is one file that needs no network, so it can be sent to anyone.
    """
    page = standalone_page(_chosen_replay(file, game)).encode()
    if out is None:
        _open_in_browser(page)
        return
    if out.exists() and out.samefile(file):
        raise InputError(f"--out {out} would overwrite the replay. Give the page another name.")
    try:
        out.write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    click.echo(printable(str(out)))


def _chosen_replay(file: Path, game: int | None) -> Replay:
    replays = read_replays(file)
    if game is None:
        first = next(replays)
        if next(replays, None):
            click.echo("This is the file's first replay. Choose another with --game N.", err=True)
        return first
    count = 0
    for count, replay in enumerate(replays, start=1):
        if count == game:
            return replay
    raise InputError(f"There is no game {game} in {file}: it holds {count}.")


def _open_in_browser(page: bytes) -> None:
    # The browser reads the file after this command has ended, so it is not deleted.
    with tempfile.NamedTemporaryFile(prefix="callbreak-", suffix=".html", delete=False) as saved:
        saved.write(page)
    click.echo(printable(saved.name))
    if not webbrowser.open(Path(saved.name).as_uri()):
        click.echo("No browser could be started here. Open that file in one.", err=True)
