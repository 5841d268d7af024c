import json
import math
import re
from collections.abc import Sequence
from pathlib import Path

import click

from callbreak_arena.authoring.rerun import Outcome, Prompt, steps, take_step
from callbreak_arena.errors import InputError
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.referee.bots import Bot
from callbreak_arena.referee.program_seat import ProgramSeat
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_cli.bot_arguments import one_variant, spelt, split_argument, with_values
from callbreak_cli.debugging import DebuggedBot, ready_to_debug
from callbreak_cli.differences import differences, printed_at, turn_name
from callbreak_cli.options import ready_bots, sandbox_option
from callbreak_cli.progress import with_progress
from callbreak_cli.remote.options import site_option
from callbreak_cli.replay_choice import chosen_replay, game_option, is_on_a_site
from callbreak_cli.score_sheet import end_of_log, seat_names, what_and_when
from callbreak_cli.terminal import printable
from callbreak_sandbox.running import watching


@click.command("rerun")
@click.argument("match")
@click.argument("bot")
@click.option(
    "--seat",
    "which",
    metavar="N|NAME",
    help="Whose requests: 0 to 3, or a name.  [default: your team's, or the one with BOT's name]",
)
@click.option(
    "--stop-at",
    metavar="ROUND:TRICK",
    help="End with this turn, such as 2:7 or 2:call, and show its request and the bot's output. "
    "With --no-sandbox the bot has no clock, and waits there for gdb or breakpoint().",
)
@click.option(
    "--requests",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the requests to a new file, to feed to the bot in a debugger.",
)
@game_option
@site_option
@sandbox_option
def command(
    match: str,
    bot: str,
    which: str | None,
    stop_at: str | None,
    requests: Path | None,
    game: int | None,
    address: str | None,
    no_sandbox: bool,
) -> None:
    """Send BOT the very requests that one seat of MATCH got, and show where its answers differ.

    MATCH is a replay file, a match's link, or its number on the site that you signed in to.
    Whatever BOT answers, the match goes on as it was played.

    \b
    callbreak rerun https://arena.example.org/matches/12/ mybot
    callbreak rerun 12 mybot --stop-at 2:7 --no-sandbox
    """
    replay, own_seats = _open_match(match, game, address)
    debugging = bool(stop_at) and no_sandbox
    source, values = split_argument(bot)
    with ready_to_debug(source) if debugging else ready_bots([source], not no_sandbox) as (plain,):
        seat = _seat(replay, which, one_variant(plain, values), own_seats)
        built = one_variant(_as_recorded(plain, replay, seat), values)
        parameters = built.program.parameters
        to_send = list(steps(replay, seat, parameters))
        if stop_at:
            to_send = _up_to(stop_at, to_send)
        if requests:
            _write_requests(to_send, requests)
        outcomes, log = _send(to_send, built, seat, replay)
    click.echo(printable(f"Then: {seat_names(replay)[seat]} in seat {seat}. Now: {built.name}.\n"))
    if parameters or replay.seats[seat].parameters:
        then = spelt(replay.seats[seat].parameters or {}) or "none recorded"
        click.echo(printable(f"Parameters then: {then}. Now: {spelt(parameters) or 'none'}.\n"))
    click.echo(differences(outcomes))
    for fault in replay.faults:
        if fault.seat == seat and not stop_at:
            click.echo(printable(f"The requests end at a fault: {what_and_when(fault)}"))
    last = outcomes[-1]
    if last.fault:
        click.echo(f"\nNow it has a fault: {what_and_when(last.fault)}\n{end_of_log(log)}")
    elif stop_at and last.decision:
        click.echo(f"\nThe request at {turn_name(last.decision)} was: {_line(to_send[-1])}")
        click.echo(f"It answered {last.answer}, and printed:")
        click.echo(printed_at(log, last.decision) or "  (nothing)")


def _open_match(match: str, game: int | None, address: str | None) -> tuple[Replay, list[int]]:
    if is_on_a_site(match):
        # Imported late, so that a file's rerun starts without the HTTP client.
        from callbreak_cli.remote.matches import add_parameters, fetch_match, own_seats

        site, replay = fetch_match(match, address)
        own = own_seats(site, replay)
        add_parameters(site, replay, own)
    else:
        replay, own = chosen_replay(match, game), []
    try:
        verify(replay)
    except DiscrepancyError as error:
        raise InputError(f"{match} does not hold, so it cannot be rerun: {error}") from None
    return replay, own


def _as_recorded(bot: Bot, replay: Replay, seat: int) -> Bot:
    """With the values that the seat had, for the parameters that this bot has too."""
    defaults, recorded = bot.program.parameters, replay.seats[seat].parameters or {}
    kept = {name: old for name, old in recorded.items() if type(old) is type(defaults.get(name))}
    return with_values(bot, kept)


def _seat(replay: Replay, typed: str | None, bot: Bot, own: list[int]) -> int:
    if typed in ("0", "1", "2", "3"):
        return int(typed)
    names, wanted = seat_names(replay), (typed or bot.name).casefold()
    same = [seat for seat, name in enumerate(names) if name.casefold() == wanted]
    if not (same or typed):
        same = [seat for seat, name in enumerate(names) if _source(name) == _source(wanted)]
    guests = [seat for seat, name in enumerate(names) if not name.startswith("house:")]
    for seats in [same] if typed else [[each for each in same if each in own], own, same, guests]:
        if len(seats) == 1:
            return seats[0]
    listed = ", ".join(f"{seat} is {name}" for seat, name in enumerate(names))
    raise InputError(f"Choose a seat with --seat: {listed}.")


def _source(name: str) -> str:
    """mybot, of mybot@depth=3."""
    return name.casefold().partition("@")[0]


def _up_to(stop_at: str, all_steps: list[Prompt]) -> list[Prompt]:
    """After a redeal, a round's call is its last one."""
    typed = re.fullmatch(r"\s*0*([0-9]+)\s*[:.]\s*0*([0-9]+|call)\s*", stop_at.lower())
    if typed is None:
        raise InputError("--stop-at takes a round and a trick, such as 2:7, or such as 2:call.")
    turns = {turn_name(step.decision): n for n, step in enumerate(all_steps) if step.decision}
    turn = f"{typed[1]}:{typed[2]}"
    if turn not in turns:
        last = next(reversed(turns), "the start")
        raise InputError(f"That seat got no request at {turn}. Its last was at {last}.")
    return all_steps[: turns[turn] + 1]


def _line(step: Prompt) -> str:
    return json.dumps(step.message, separators=(",", ":"))


def _write_requests(to_send: Sequence[Prompt], path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{_line(step)}\n" for step in to_send)
    except FileExistsError:
        raise InputError(f"{path} exists already. Give --requests a new name.") from None


def _send(
    to_send: Sequence[Prompt], bot: Bot, seat: int, replay: Replay
) -> tuple[list[Outcome], str]:
    outcomes = []
    debugging = isinstance(bot, DebuggedBot)
    with watching() as watch:
        program = ProgramSeat(watch, bot, replay.limits or Limits())
        for step in to_send if debugging else with_progress(to_send, len(to_send), "Rerunning"):
            if isinstance(bot, DebuggedBot) and step is to_send[-1]:
                click.echo(f"The next request is: {_line(step)}", err=True)
                bot.wait_for_debugger(program.running.process.pid)
            if outcome := take_step(program, seat, step, math.inf if debugging else None):
                outcomes.append(outcome)
                if outcome.fault:
                    break
        return outcomes, program.leave(replay)
