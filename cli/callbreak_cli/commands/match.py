from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

import click

from callbreak_arena.dealing import SeededDeals, game_seeds, new_seed
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.typed_files import DealsFile, load_deals, load_rules
from callbreak_arena.referee.bots import Bot
from callbreak_arena.referee.play import Played, play_deals
from callbreak_arena.rules import Rules
from callbreak_cli.jobs import INTERRUPTED, in_order, jobs_at_once
from callbreak_cli.options import (
    jobs_option,
    limit_options,
    ready_bots,
    rules_option,
    sandbox_option,
    seed_option,
)
from callbreak_cli.outputs import check_replays_out, replays_option, writing_replays
from callbreak_cli.progress import with_progress
from callbreak_cli.score_sheet import Summary, end_of_log, score_sheet


@dataclass(frozen=True)
class MatchSetup:
    bots: list[Bot]
    rules: Rules
    limits: Limits
    deals: DealsFile | None

    def play(self, seed: str) -> Played:
        deals = self.deals.for_one_match() if self.deals else SeededDeals(seed)
        return play_deals(self.bots, self.rules, self.limits, deals)


@click.command("match")
@click.argument("bots", nargs=-1, metavar="BOT BOT BOT BOT")
@rules_option
@seed_option
@click.option(
    "--deals",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A JSON file of deals, to play in place of shuffled ones.",
)
@click.option(
    "--games", type=click.IntRange(1, 10**9), default=1, metavar="N", help="How many games to play."
)
@jobs_option
@replays_option
@click.option(
    "--logs",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write each seat's log: seat-0.log and so on, under game-N/ if there are several games.",
)
@limit_options
@sandbox_option
def command(
    bots: tuple[str, ...],
    rules: str,
    seed: str | None,
    deals: Path | None,
    games: int,
    jobs: int | None,
    out: Path | None,
    logs: Path | None,
    no_sandbox: bool,
    **limits: int,
) -> None:
    """Play a match between four bots, seated in this order, and print the score sheet.

    A BOT is a source file, a folder, a .zip or .tar.gz, or a house bot such as house:steady.
    Write mybot@depth=3 to change a parameter of its bot.toml.

    \b
    callbreak match mybot.py house:steady house:steady house:random
    """
    if len(bots) != 4:
        raise click.UsageError(f"A match needs four bots, not {len(bots)}.")
    if seed is not None and deals:
        click.echo("The cards come from --deals, so --seed has no effect.", err=True)
    if logs:
        logs.mkdir(parents=True, exist_ok=True)
    check_replays_out(out)
    chosen, listed = load_rules(rules), load_deals(deals) if deals else None
    with ExitStack() as stack:
        seated = stack.enter_context(ready_bots(bots, sandboxed=not no_sandbox))
        setup = MatchSetup(seated, chosen, Limits(**limits), listed)
        seeds = game_seeds(new_seed() if seed is None else seed, games)
        at_once = jobs_at_once(jobs, games, seated)
        results = stack.enter_context(closing(in_order(setup.play, seeds, at_once)))
        summary, write = Summary(), stack.enter_context(writing_replays(out))
        done = 0
        try:
            for played in with_progress(results, games, "Playing"):
                write(played.replay)
                summary.add(played.replay)
                done += 1
                if logs:
                    _write_logs(played, logs if games == 1 else logs / f"game-{done}")
        except KeyboardInterrupt:
            click.echo(f"Stopped early. Games played: {done:,}.", err=True)
            if done:
                click.echo(summary)
            raise SystemExit(INTERRUPTED) from None
    click.echo(score_sheet(played.replay) if games == 1 else summary)
    if games == 1 and not logs:
        _show_why_bots_faulted(played)


def _write_logs(played: Played, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for seat, log in enumerate(played.logs):
        (folder / f"seat-{seat}.log").write_text(log, encoding="utf-8")


def _show_why_bots_faulted(played: Played) -> None:
    for fault in played.replay.faults:
        click.echo(f"\nThe end of seat {fault.seat}'s log (--logs keeps all of it):", err=True)
        click.echo(end_of_log(played.logs[fault.seat]), err=True)
