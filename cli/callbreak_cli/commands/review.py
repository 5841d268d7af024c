import itertools
import json
import shlex
from gettext import ngettext

import click

from callbreak_arena.errors import InputError
from callbreak_arena.game import Move
from callbreak_arena.review.report import Report, report
from callbreak_arena.review.verdicts import KIND_WORDS, PARTS
from callbreak_arena.rules.cards import card_text
from callbreak_cli.options import jobs_option
from callbreak_cli.remote.options import site_option
from callbreak_cli.replay_choice import replays_in
from callbreak_cli.reviewing import SeatToReview, no_such_seat, reviewed, seats_to_review
from callbreak_cli.score_sheet import table
from callbreak_cli.terminal import printable

MAX_MATCHES = 10_000
MARGIN_NOTE = (
    "The margin is the seat's own points less the mean of its rivals', as a set is judged.\n"
    "It is lost in two ways: in own points, and in points that are left to the rivals."
)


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
    A match takes less than a second.

    \b
    callbreak review games.jsonl --seat mybot
    callbreak review https://arena.example.org/matches/12/ --seat mybot
    """
    seats = _seats(match, address, which, games)
    found = report(
        (seat.game, review) for review, seat in zip(reviewed(seats, jobs), seats, strict=True)
    )
    if as_json:
        click.echo(json.dumps(found.plain()))
    else:
        source = [match, "--site", address] if address else [match]
        paragraphs = [*_left_out(found), _losses(found), _worst(found, source)]
        click.echo(printable("\n\n".join(paragraphs)))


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


def _left_out(found: Report) -> list[str]:
    """It comes first, because a fault costs more than any mistake."""
    said = []
    if found.faults.matches:
        faults = ngettext(
            "The seat had a fault in {count:,} match of {matches:,}. Mend that first.",
            "The seat had a fault in {count:,} matches of {matches:,}. Mend that first.",
            found.faults.matches,
        ).format(count=found.faults.matches, matches=found.matches)
        said.append(f"Faults cost {found.faults.cost:.2f} points a match.\n{faults}")
    if min(found.played.values()) < 1:
        said.append(
            "The seat chose {call:.0%} of its calls and {play:.0%} of its cards, and the stand-in "
            "the rest.\nThe losses below are scaled up to a whole match.".format(**found.played)
        )
    return said


def _losses(found: Report) -> str:
    rows = [["", "Margin lost", "Own points", "To rivals", "Mistakes"]]
    for part, (title, kinds) in PARTS.items():
        if not found.played[part]:
            rows.append([title, *"----"])
            continue
        error = "" if (size := found.margin_error[part]) is None else f" ± {size:.2f}"
        mistakes = sum(found.mistakes[kind] for kind in kinds)
        rows.append([title, *_cells(found.margin_loss[part], error, found.loss[part], mistakes)])
        for kind in kinds:
            figures = found.margin_kinds[kind], " " * len(error), found.kinds[kind]
            rows.append([f"  {KIND_WORDS[kind]}", *_cells(*figures, found.mistakes[kind])])
    over = ngettext("In this match:", "In a match, over {count:,} matches:", found.matches)
    return f"{over.format(count=found.matches)}\n\n{table(rows)}\n\n{MARGIN_NOTE}"


def _cells(margin: float, error: str, own: float, mistakes: float) -> list[str]:
    return [f"{margin:.2f}{error}", f"{own:.2f}", f"{margin - own:z.2f}", f"{mistakes:.1f}"]


def _move(move: Move) -> str:
    return str(move) if isinstance(move, int) else card_text(move)


def _worst(found: Report, source: list[str]) -> str:
    if not found.worst:
        return "No decision was clearly a mistake."
    rows = [["Game", "Turn", "Chose", "Better", "Lost", "Link"]]
    for game, each in found.worst:
        turn, lost = f"{each.round}:{each.trick or 'call'}", f"{each.margin_loss:.2f}"
        rows.append([str(game), turn, _move(each.chose), _move(each.best), lost, each.link])
    game, first = found.worst[0]
    view = ["callbreak", "view", *source, "--game", str(game), "--review", str(first.seat)]
    return (
        f"The worst decisions:\n\n{table(rows)}\n\n"
        f'To see the first: {shlex.join(view)} --at "{first.link}"'
    )
