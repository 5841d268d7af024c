from pathlib import Path

import click

from callbreak_arena.replay_files import read_replays
from callbreak_arena.verify import DiscrepancyError, verify
from callbreak_cli.terminal import printable


@click.command("verify")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Referee the replays in FILE again.

    Checks every deal, call, card, score and place. Exits with 1 and names the first one that does
    not hold.
    """
    count = 0
    for count, replay in enumerate(read_replays(file), start=1):
        try:
            verify(replay)
        except DiscrepancyError as error:
            click.echo(printable(f"Replay {count} does not hold: {error}"))
            raise SystemExit(1) from None
    click.echo("The replay holds." if count == 1 else f"All {count} replays hold.")
