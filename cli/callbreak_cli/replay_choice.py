"""The files of replays that commands are given."""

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


def chosen_replay(file: Path, game: int | None) -> Replay:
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
