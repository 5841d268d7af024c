"""Rates a file of replays and prints the result, for `rate` and `tournament` alike."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from callbreak_arena.ladder.ratings import is_clearly_stronger
from callbreak_arena.ladder.replay_sets import RatedBot, rate_replays
from callbreak_cli.terminal import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")


def print_ratings(file: Path, as_json: bool) -> None:
    rows = rate_replays(file)
    if not rows:
        click.echo(printable(f"Every replay in {file} is marked as unrated."), err=True)
    if as_json:
        click.echo(json.dumps([_as_json(row) for row in rows], indent=2))
    elif rows:
        _print_leaderboard(rows)


def _as_json(row: RatedBot) -> dict[str, object]:
    return {
        "name": row.name,
        "mu": row.rating.mu,
        "sigma": row.rating.sigma,
        "rating": row.rating.shown,
        "matches": row.matches,
        "provisional": row.provisional,
    }


def _print_leaderboard(rows: Sequence[RatedBot]) -> None:
    click.echo("Rank   Rating      Mu  Sigma  Matches  Bot")
    unsure = False
    for place, row in enumerate(rows):
        rating = row.rating
        close = place > 0 and not is_clearly_stronger(rows[place - 1].rating, rating)
        unsure |= close
        # A line break in a name would forge a row.
        name = printable(" ".join(row.name.split()))
        click.echo(
            f"{place + 1:4}{'~' if close else ' '}{rating.shown:8.2f}{rating.mu:8.2f}"
            f"{rating.sigma:7.2f}{row.matches:9}  {name}{' (provisional)' * row.provisional}"
        )
    if unsure:
        click.echo("\n~ not yet told apart from the bot above")
