"""The replays that commands are given: a file of them, or a site's match."""

import re
from collections.abc import Iterator
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.files import read_replays

game_option = click.option(
    "--game",
    metavar="N",
    type=click.IntRange(min=1),
    help="Which replay of a file that holds several.  [default: the first]",
)


def is_on_a_site(match: str) -> bool:
    """A link, or a number that no file has for its name."""
    return "://" in match or bool(re.fullmatch(r"[0-9]{1,18}", match) and not Path(match).is_file())


def replays_in(match: str, address: str | None) -> Iterator[Replay]:
    if not is_on_a_site(match):
        return read_replays(Path(match))
    # Imported late, so that work on a file starts without the HTTP client.
    from callbreak_cli.remote.matches import fetch_match

    return iter([fetch_match(match, address)[1]])


def chosen_replay(match: str, game: int | None, address: str | None = None) -> Replay:
    replays = replays_in(match, address)
    if game is None:
        first = next(replays)
        if next(replays, None):
            click.echo("This is the file's first replay. Choose another with --game N.", err=True)
        return first
    count = 0
    for count, replay in enumerate(replays, start=1):
        if count == game:
            return replay
    raise InputError(f"There is no game {game} in {match}: it holds {count}.")
