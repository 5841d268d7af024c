import re
import tempfile
import webbrowser
from pathlib import Path
from typing import Any

import click

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.review.report import plain_review
from callbreak_arena.viewer import standalone_page
from callbreak_cli.remote.options import site_option
from callbreak_cli.replay_choice import chosen_replay, game_option, is_on_a_site
from callbreak_cli.terminal import printable


@click.command("view")
@click.argument("match")
@click.option(
    "--out",
    metavar="PAGE.html",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write the page here instead of opening it.",
)
@click.option(
    "--review",
    "reviewed",
    metavar="N|NAME",
    multiple=True,
    help="Mark this seat's mistakes: 0 to 3, or a name. Give it again for another seat.",
)
@click.option(
    "--at", metavar="LINK", default="", help='Open at a link, such as "#round=2&trick=7".'
)
@game_option
@site_option
def command(
    match: str,
    out: Path | None,
    reviewed: tuple[str, ...],
    at: str,
    game: int | None,
    address: str | None,
) -> None:
    """Watch MATCH in a browser.

    MATCH is a replay file, a match's link, or its number on the site that you signed in to.
    The page is one file that needs no network, so it can be sent to anyone.
    """
    link = at.strip().removeprefix("#")
    if not re.fullmatch(r"[A-Za-z0-9=&]{0,200}", link):
        raise InputError('--at takes a link such as "#round=2&trick=7". Put it in quotes.')
    if link and out:
        raise InputError("--at opens a browser, so it does not go with --out.")
    replay = chosen_replay(match, game, address)
    page = standalone_page(replay, _reviews(replay, game or 1, reviewed)).encode()
    if out is None:
        _open_in_browser(page, link)
        return
    if out.exists() and not is_on_a_site(match) and out.samefile(match):
        raise InputError(f"--out {out} would overwrite the replay. Give the page another name.")
    if out.is_file() and out.stat().st_size and out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out would overwrite {out}, which is no page. Give it a new name.")
    try:
        out.write_bytes(page)
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    click.echo(printable(str(out)))


def _reviews(replay: Replay, game: int, typed: tuple[str, ...]) -> list[dict[str, Any]]:
    if not typed:
        return []
    # Imported late, so that a page with no review needs no numpy.
    from callbreak_cli.reviewing import no_such_seat, reviewed, seats_to_review

    seats = set()
    for each in typed:
        if not (named := seats_to_review(replay, game, each)):
            raise no_such_seat(each, replay)
        seats.update(named)
    return list(map(plain_review, reviewed(sorted(seats))))


def _open_in_browser(page: bytes, link: str) -> None:
    # The browser reads the file after this command has ended, so it is not deleted.
    with tempfile.NamedTemporaryFile(prefix="callbreak-", suffix=".html", delete=False) as saved:
        saved.write(page)
    click.echo(printable(saved.name))
    if not webbrowser.open(Path(saved.name).as_uri() + (link and f"#{link}")):
        click.echo("No browser could be started here. Open that file in one.", err=True)
