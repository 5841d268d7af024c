import itertools
import json
import shlex
from gettext import ngettext

import click

from callbreak_arena.errors import InputError
from callbreak_arena.review.report import Report, report
from callbreak_arena.review.verdicts import KIND_WORDS, PARTS
from callbreak_cli.options import jobs_option
from callbreak_cli.remote.options import site_option
from callbreak_cli.replay_choice import replays_in
from callbreak_cli.reviewing import SeatToReview, no_such_seat, reviewed, seats_to_review
from callbreak_cli.score_sheet import table
from callbreak_cli.terminal import printable

MAX_MATCHES = 10_000


@click.command("review")
@click.argument("match")
@click.option("--seat", "which", metavar="N|NAME", required=True, help="0 to 3, or a bot's name.")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    metavar="N",
    help="Read only the file's first N replays.  [default: all]",
)
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
@jobs_option
@site_option
def command(
    match: str, which: str, games: int | None, as_json: bool, jobs: int | None, address: str | None
) -> None:
    """Say where a seat lost points, over all the replays in MATCH.

    MATCH is a replay file, a match's link, or its number on the site that you signed in to.
    Each call and card is judged from only what the seat could know, so bad luck is no mistake.
    A match takes about a second.

    \b
    callbreak review games.jsonl --seat mybot
    callbreak review https://arena.example.org/matches/12/ --seat mybot
    """
    seats = _seats(match, address, which, games)
    found = report(
        (seat.game, verdicts) for verdicts, seat in zip(reviewed(seats, jobs), seats, strict=True)
    )
    if as_json:
        click.echo(json.dumps(found.plain()))
    else:
        source = [match, "--site", address] if address else [match]
        click.echo(printable(f"{_losses(found)}\n\n{_worst(found, source)}"))


def _seats(match: str, address: str | None, which: str, games: int | None) -> list[SeatToReview]:
    seats, replay = [], None
    for game, replay in enumerate(itertools.islice(replays_in(match, address), games), start=1):
        seats += seats_to_review(replay, game, which)
        if len(seats) > MAX_MATCHES:
            raise InputError(
                f"A review takes at most {MAX_MATCHES:,} matches. Choose fewer with --games."
            )
    if replay is None:
        raise InputError(f"{match} holds no replay.")
    if not seats:
        raise no_such_seat(which, replay)
    return seats


def _losses(found: Report) -> str:
    rows = [["", "Points lost", "Mistakes"]]
    for part, (title, kinds) in PARTS.items():
        error = "" if found.error[part] is None else f" ± {found.error[part]:.2f}"
        mistakes = sum(found.mistakes[kind] for kind in kinds)
        rows.append([title, f"{found.loss[part]:.2f}{error}", f"{mistakes:.1f}"])
        for kind in kinds:
            loss = f"{found.kinds[kind]:.2f}{' ' * len(error)}"
            rows.append([f"  {KIND_WORDS[kind]}", loss, f"{found.mistakes[kind]:.1f}"])
    over = ngettext("In this match:", "In a match, over {count:,} matches:", found.matches)
    note = "After a mistaken call, cards count what they would have lost with the better call."
    return f"{over.format(count=found.matches)}\n\n{table(rows)}\n\n{note}"


def _worst(found: Report, source: list[str]) -> str:
    if not found.worst:
        return "No decision was clearly a mistake."
    rows = [["Game", "Turn", "Chose", "Better", "Lost", "Link"]]
    for game, each in found.worst:
        turn = f"{each.round}:{each.trick or 'call'}"
        rows.append(
            [str(game), turn, str(each.chose), str(each.best), f"{each.loss:.2f}", each.link]
        )
    game, first = found.worst[0]
    view = ["callbreak", "view", *source, "--game", str(game), "--review", str(first.seat)]
    return (
        f"The worst decisions:\n\n{table(rows)}\n\n"
        f'To see the first: {shlex.join(view)} --at "{first.link}"'
    )
