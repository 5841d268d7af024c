from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click

from callbreak_arena.league.proof import SeasonFile
from callbreak_arena.league.stage_proof import Verified, verify_season, verify_source
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.replays.files import JsonObject, read_records
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_cli.terminal import printable


@click.command("verify")
@click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
def command(files: tuple[Path, ...]) -> None:
    """Referee the replays in FILE again, or check a season's download.

    Checks every deal, call, card, score and place, and a season's tables, seats and standings too.
    With the files of several seasons, it also checks who went on from one to another. Exits with 1
    and names the first thing that does not hold.
    """
    seasons: list[Verified] = []
    try:
        for file in files:
            records = read_records(file)
            first = next(records)
            if first.is_season:
                seasons.append(_verify_season(first.decode(SeasonFile), records))
            else:
                click.echo(_verify_replays(chain([first], records)))
        for season in seasons:
            _verify_who_went_on(season.file, seasons)
    except DiscrepancyError as error:
        click.echo(printable(str(error)))
        raise SystemExit(1) from None


def _verify_replays(records: Iterable[JsonObject]) -> str:
    count = 0
    for count, record in enumerate(records, start=1):
        try:
            verify(record.decode(Replay))
        except DiscrepancyError as error:
            raise DiscrepancyError(f"Replay {count} does not hold: {error}") from None
    return "The replay holds." if count == 1 else f"All {count} replays hold."


def _verify_season(season: SeasonFile, records: Iterable[JsonObject]) -> Verified:
    try:
        verified = verify_season(season, (record.decode(Replay) for record in records))
    except DiscrepancyError as error:
        raise DiscrepancyError(f"The season does not hold: {error}") from None
    click.echo(printable(f"The season holds: every deal, move and point of {season.name}."))
    if not season.can_be_drawn_again:
        click.echo("Which bots shared a table was not checked: another release drew the tables.")
    hashed = season.seed_hash
    click.echo(printable(f"Check that it opened with this hash of its master seed: {hashed}"))
    return verified


def _verify_who_went_on(season: SeasonFile, given: list[Verified]) -> None:
    source = season.source
    if source is None:
        return
    old, new = source.name, season.name
    earlier = next((each for each in given if each.file.seed_hash == source.seed_hash), None)
    if earlier is None:
        click.echo(printable(f"To check who went on from {old} to {new}, give the files of both."))
        return
    try:
        verify_source(source, earlier)
    except DiscrepancyError as error:
        raise DiscrepancyError(f"The step from {old} to {new} does not hold: {error}") from None
    click.echo(printable(f"The right bots went on from {old} to {new}."))
    for entry in earlier.file.entries:
        if entry.bot in source.passed_over:
            click.echo(printable(f"The file says that {entry.name} qualified and did not play."))
