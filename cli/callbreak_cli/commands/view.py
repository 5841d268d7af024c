import tempfile
import webbrowser
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_arena.viewer import standalone_page
from callbreak_cli.replay_choice import chosen_replay, game_option
from callbreak_cli.terminal import printable


@click.command("view")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    metavar="PAGE.html",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the page here instead of opening it.",
)
@game_option
def command(file: Path, out: Path | None, game: int | None) -> None:
    """Watch the replay in FILE in a browser.

    The page is one file that needs no network, so it can be sent to anyone.
    """
    page = standalone_page(chosen_replay(file, game)).encode()
    if out is None:
        _open_in_browser(page)
        return
    if out.exists() and out.samefile(file):
        raise InputError(f"--out {out} would overwrite the replay. Give the page another name.")
    if out.is_file() and out.stat().st_size and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out would overwrite {out}, which is no page. Give it a new name.")
    try:
        out.write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    click.echo(printable(str(out)))


def _open_in_browser(page: bytes) -> None:
    # The browser reads the file after this command has ended, so it is not deleted.
    with tempfile.NamedTemporaryFile(prefix="callbreak-", suffix=".html", delete=False) as saved:
        saved.write(page)
    click.echo(printable(saved.name))
    if not webbrowser.open(Path(saved.name).as_uri()):
        click.echo("No browser could be started here. Open that file in one.", err=True)
