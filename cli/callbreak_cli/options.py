"""Options and arguments that the local commands share."""

import dataclasses
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from callbreak_arena.errors import InputError
from callbreak_arena.house import PREFIX
from callbreak_arena.protocol.limits import RANGES, Limits
from callbreak_arena.referee.bots import Bot, build_bot, house_bot
from callbreak_arena.referee.play import HouseOpponent, Player
from callbreak_arena.rules import PRESETS
from callbreak_cli.bot_arguments import one_variant, split_argument, variants
from callbreak_sandbox.errors import SandboxError
from callbreak_sandbox.host import sandbox_problem
from callbreak_sandbox.scratch import scratch_folder

Command = TypeVar("Command", bound=Callable[..., Any])

MAX_SEED_CHARACTERS = 200

_LIMITS = {
    "startup_ms": "Processor time that a bot has to answer `start`.",
    "round_ms": "Processor time for all of a bot's answers in one deal.",
    "memory_mib": "Memory for all of a bot's processes and scratch files.",
}

rules_option = click.option(
    "--rules",
    default="standard",
    metavar="NAME|FILE",
    show_default=True,
    help=f"A preset ({', '.join(PRESETS)}), or a TOML or JSON file.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    metavar="N",
    help="How many games to play at once.  [default: one for each core]",
)
sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Run the bots as ordinary programs, timed by the wall clock. Only for your own bots.",
)


def limit_options(command: Command) -> Command:
    """Passes each field of Limits by its name."""
    for key, meaning in reversed(_LIMITS.items()):
        command = click.option(
            f"--{key.replace('_', '-')}",
            type=click.IntRange(*RANGES[key]),
            default=getattr(Limits(), key),
            metavar="N",
            show_default=True,
            help=meaning,
        )(command)
    return command


def seed_option(command: Command) -> Command:
    """Passes `seed`, for `game_seeds`."""

    def check(context: click.Context, option: click.Parameter, seed: str | None) -> str | None:
        if seed and (len(seed) > MAX_SEED_CHARACTERS or not seed.isprintable()):
            raise InputError(f"A seed is plain text of at most {MAX_SEED_CHARACTERS} characters.")
        return seed

    meaning = "The first game's seed; the later games' follow from it."
    return click.option("--seed", callback=check, help=meaning)(command)


@contextmanager
def ready_bots(
    arguments: Sequence[str], sandboxed: bool, *, sweeps: bool = False
) -> Iterator[list[Bot]]:
    """The bots that the arguments name, each built once. The builds end with the block.

    Only with `sweeps` may one argument give several bots.
    """
    split = [split_argument(argument) for argument in arguments]
    with scratch_folder() as folder:
        sources = dict.fromkeys(each.source for each in split)
        bots = [_ready(each, folder / str(n), sandboxed) for n, each in enumerate(sources)]
        names = Counter(bot.name for bot in bots)
        # Two bots must not share a name, as old/bot.py and new/bot.py would.
        built = {
            source: dataclasses.replace(bot, name=_text(source)) if names[bot.name] > 1 else bot
            for source, bot in zip(sources, bots, strict=True)
        }
        if sweeps:
            yield [bot for source, values in split for bot in variants(built[source], values)]
        else:
            yield [one_variant(built[source], values) for source, values in split]


def quickest(bot: Bot) -> Player:
    """A house bot, which alone has no folder, can play inside this process."""
    return bot if isinstance(bot.program.files, Path) else HouseOpponent(bot.name.lower())


def _ready(argument: str, into: Path, sandboxed: bool) -> Bot:
    if argument.lower().startswith(PREFIX):
        return house_bot(argument.lower().removeprefix(PREFIX), sandboxed=sandboxed)
    path = Path(argument)
    if not argument or not path.exists():
        raise InputError(
            f"There is no file or folder {argument}. A bot is a path, or {PREFIX}NAME."
        )
    if sandboxed and (problem := sandbox_problem()):
        raise SandboxError(f"{problem}\nBots of your own can play with --no-sandbox.")
    try:
        return build_bot(name_of(path), path, into, reuse=True, sandboxed=sandboxed)
    except InputError as error:
        raise InputError(f"{argument}: {error}") from None


def name_of(path: Path) -> str:
    name = Path(os.path.abspath(path)).name
    return _text(name if path.is_dir() else Path(name).stem.removesuffix(".tar"))


def _text(name: str) -> str:
    """A file's name need not be Unicode, but a replay is."""
    return name.encode(errors="replace").decode()
