from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click

from callbreak_arena.league.proof import SeasonFile, verify_season
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.files import Record, read_records
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_cli.terminal import printable


@click.command("verify")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Referee the replays in FILE again, or check a season's download.

    Checks every deal, call, card, score and place, and a season's seats and standings too. Exits
    with 1 and names the first one that does not hold.
    """
    records = read_records(file)
    first = next(records)
    try:
        if first.is_season:
            verdict = _verify_season(first.decode(SeasonFile), records)
        else:
            verdict = _verify_replays(chain([first], records))
    except DiscrepancyError as error:
        click.echo(printable(str(error)))
        raise SystemExit(1) from None
    click.echo(printable(verdict))


def _verify_replays(records: Iterable[Record]) -> str:
    count = 0
    for count, record in enumerate(records, start=1):
        try:
            verify(record.decode(Replay))
        except DiscrepancyError as error:
            raise DiscrepancyError(f"Replay {count} does not hold: {error}") from None
    return "The replay holds." if count == 1 else f"All {count} replays hold."


def _verify_season(season: SeasonFile, records: Iterable[Record]) -> str:
    try:
        verify_season(season, (record.decode(Replay) for record in records))
    except DiscrepancyError as error:
        raise DiscrepancyError(f"The season does not hold: {error}") from None
    return (
        f"The season holds: every deal, move and point of {season.name}.\n"
        f"Check that it opened with this hash of its master seed: {season.seed_hash}"
    )
