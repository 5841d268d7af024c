from pathlib import Path

import click

from callbreak_arena.ladder.systems import System
from callbreak_cli.leaderboard import json_option, print_ratings, system_option


@click.command("rate")
@click.argument("file", type=click.Path(path_type=Path))
@system_option
@json_option
def command(file: Path, system: System, as_json: bool) -> None:
    """Print the leaderboard that the replays in FILE give.

    Matches are grouped into sets by their `set`, or else by their seed and four names, and rated
    in the file's order by the site's own code. Those marked as unrated are left out.
    """
    print_ratings(file, as_json, system)
