"""Rates a file of replays and prints the result, for `rate` and `tournament` alike."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from callbreak_arena.ladder.replay_sets import RatedBot, rate_replays
from callbreak_arena.ladder.systems import DEFAULT_SYSTEM, SYSTEMS, ZERO_BOT, System
from callbreak_cli.terminal import printable

json_option = click.option("--json", "as_json", is_flag=True, help="Print the rows as JSON.")
system_option = click.option(
    "--system",
    type=click.Choice(list(SYSTEMS), case_sensitive=False),
    default=DEFAULT_SYSTEM.name,
    show_default=True,
    callback=lambda _context, _option, name: SYSTEMS[name],
    help="The rating system.",
)


def print_ratings(file: Path, as_json: bool, system: System) -> None:
    rows = rate_replays(file, system)
    if not rows:
        click.echo(printable(f"Every replay in {file} is marked as unrated."), err=True)
    elif system.unit and all(row.name != ZERO_BOT for row in rows):
        click.echo(f"{ZERO_BOT} did not play, so zero is the mean of these bots.", err=True)
    if as_json:
        click.echo(json.dumps([_as_json(row, rows, system) for row in rows], indent=2))
    elif rows:
        _print_leaderboard(rows, system)


def _as_json(row: RatedBot, rows: Sequence[RatedBot], system: System) -> dict[str, object]:
    fields: dict[str, object] = {
        "name": row.name,
        "mu": row.rating.mu,
        "sigma": row.rating.sigma,
        "rating": row.rating.shown,
        "matches": row.matches,
        "provisional": row.provisional,
    }
    if system.lists_claims:
        fields["stronger_than"] = [
            other.name for other in rows if row.rating.is_clearly_above(other.rating)
        ]
    return fields


def _print_leaderboard(rows: Sequence[RatedBot], system: System) -> None:
    click.echo("Rank   Rating      Mu  Sigma  Matches  Bot")
    unsure = False
    for place, row in enumerate(rows):
        rating = row.rating
        close = place > 0 and not rows[place - 1].rating.is_clearly_above(rating)
        unsure |= close
        # A line break in a name would forge a row.
        name = printable(" ".join(row.name.split()))
        click.echo(
            f"{place + 1:4}{'~' if close else ' '}{system.written(rating, 2):>8}{rating.mu:8.2f}"
            f"{rating.sigma:7.2f}{row.matches:9}  {name}{' (provisional)' * row.provisional}"
        )
    if unsure:
        click.echo("\n~ not yet told apart from the bot above")
