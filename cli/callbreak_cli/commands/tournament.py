from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click

from callbreak_arena.authoring.tournament import SETS_PER_BOT, Booking, Tournament, filled
from callbreak_arena.dealing import new_seed
from callbreak_arena.errors import InputError
from callbreak_arena.ladder.systems import System
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.protocol.typed_files import load_rules
from callbreak_arena.referee.bots import Bot
from callbreak_cli import options
from callbreak_cli.jobs import INTERRUPTED, in_order, jobs_at_once
from callbreak_cli.leaderboard import json_option, print_ratings, system_option
from callbreak_cli.outputs import check_replays_out, replays_option, writing_replays
from callbreak_cli.progress import with_progress
from callbreak_cli.score_sheet import FaultCount, seat_names
from callbreak_sandbox.scratch import scratch_folder


@click.command("tournament")
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option(
    "--sets",
    type=click.IntRange(1, 10**6),
    metavar="N",
    help=f"How many sets of four matches to play in all.  [default: {SETS_PER_BOT} for each bot]",
)
@replays_option
@system_option
@json_option
@options.rules_option
@options.seed_option
@options.jobs_option
@options.limit_options
@options.sandbox_option
def command(
    bots: tuple[str, ...],
    sets: int | None,
    out: Path | None,
    system: System,
    as_json: bool,
    rules: str,
    seed: str | None,
    jobs: int | None,
    no_sandbox: bool,
    **limits: int,
) -> None:
    """Play sets among any number of bots, as a site's ladder does, and print their ratings.

    A BOT with several values for a parameter is one bot for each value. House bots fill the table
    if there are fewer than four. Ctrl-C prints the ratings so far.

    \b
    callbreak tournament mybot before rival.zip house:search
    callbreak tournament mybot@depth=1..5 --sets 100 --out sweep.jsonl
    callbreak tournament mybot@risk=0..1:0.25,bluff=true,false
    """
    check_replays_out(out)
    chosen, seed = load_rules(rules), new_seed() if seed is None else seed
    faults, played, interrupted = FaultCount(), 0, False
    with ExitStack() as stack:
        entered = stack.enter_context(options.ready_bots(bots, not no_sandbox, sweeps=True))
        players = filled([options.quickest(bot) for bot in _each_once(entered)])
        sets = sets or SETS_PER_BOT * len(players)
        click.echo(f"Bots: {len(players):,}. Sets: {sets:,}. Seed: {seed}", err=True)
        tournament = Tournament(players, chosen, Limits(**limits), seed, system)
        # The ratings come from a file, as those of `rate` do. --out may be a pipe.
        kept = stack.enter_context(scratch_folder()) / "sets.jsonl"
        writers = [stack.enter_context(writing_replays(path)) for path in (kept, out)]
        try:
            with closing(_play(tournament, sets, jobs, entered)) as results:
                for replays in with_progress(results, sets, "Playing"):
                    for write in writers:
                        write(*replays)
                    for replay in replays:
                        for fault in replay.faults:
                            faults.add(seat_names(replay)[fault.seat], replay, fault)
                    played += 1
        except KeyboardInterrupt:
            interrupted = True
            click.echo(f"Stopped early. Sets played: {played:,}.", err=True)
        if played:
            print_ratings(kept, as_json, system)
    for line in faults.lines():
        click.echo(line, err=True)
    raise SystemExit(INTERRUPTED if interrupted else 0)


def _each_once(bots: Sequence[Bot]) -> Sequence[Bot]:
    name, count = Counter(bot.name for bot in bots).most_common(1)[0]
    if count > 1:
        raise InputError(f"{name} is given {count} times. A tournament takes each bot once.")
    return bots


def _play(
    tournament: Tournament, sets: int, jobs: int | None, bots: Sequence[Bot]
) -> Generator[list[Replay], None, None]:
    while bookings := tournament.book(sets):
        at_once = jobs_at_once(jobs, len(bookings), bots)
        with closing(in_order(Booking.play, bookings, at_once)) as replays:
            for played_set in zip(replays, replays, replays, replays, strict=True):
                tournament.count(played_set)
                sets -= 1
                yield list(played_set)
