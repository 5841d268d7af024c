import csv
from collections.abc import Iterator
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_arena.replays.files import read_replays
from callbreak_arena.replays.rows import ROWS_BY, Row, as_text
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_cli.outputs import require_folder_of
from callbreak_cli.progress import waiting
from callbreak_cli.terminal import printable
from callbreak_sandbox.scratch import scratch_folder

# Without the byte-order mark, Excel does not take the file for UTF-8.
_ENCODING = "utf-8-sig"
_OPENING = '"game","seed","seat","name",'.encode(_ENCODING)


@click.command("export")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.csv",
    help="A new file, or an earlier export to replace.",
)
@click.option(
    "--by",
    type=click.Choice(list(ROWS_BY), case_sensitive=False),
    default="decision",
    show_default=True,
    help="A row for each call and card, or for each seat in each round.",
)
def command(file: Path, out: Path, by: str) -> None:
    """Write the replays in FILE as flat rows, for a spreadsheet or a data frame.

    \b
    callbreak export games.jsonl --out rounds.csv --by round
    """
    require_folder_of(out)
    if out.exists() and not _is_replaceable(out):
        raise InputError(f"--out would overwrite {out}, which is not an export. Give a new name.")
    target = out.resolve()
    # Moved into place at the end, so that a bad replay leaves an earlier export whole.
    with scratch_folder(target.parent) as folder:
        count = _write(_rows(file, by), folder / "rows.csv")
        if not count:
            raise InputError(f"{file} holds no replay.")
        (folder / "rows.csv").replace(target)
    click.echo(printable(f"Wrote {count:,} rows to {out}."))


def _is_replaceable(out: Path) -> bool:
    if not out.is_file():
        return False
    with out.open("rb") as file:
        return file.read(len(_OPENING)) in (b"", _OPENING)


def _rows(file: Path, by: str) -> Iterator[Row]:
    with waiting("Exporting") as say:
        for game, replay in enumerate(read_replays(file), start=1):
            say(f"Exporting game {game:,}")
            try:
                verify(replay)
            except DiscrepancyError as error:
                raise InputError(f"Replay {game} of {file} does not hold: {error}") from None
            for row in ROWS_BY[by](replay):
                yield {"game": game, **row}


def _write(rows: Iterator[Row], path: Path) -> int:
    count = 0
    with path.open("w", encoding=_ENCODING, newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        for count, row in enumerate(rows, start=1):
            if count == 1:
                writer.writerow(row)
            writer.writerow(map(as_text, row.values()))
    return count
