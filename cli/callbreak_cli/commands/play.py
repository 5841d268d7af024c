import threading
import webbrowser
from contextlib import ExitStack, closing, suppress

import click

from callbreak_arena.dealing import game_seeds, new_seed
from callbreak_arena.errors import InputError
from callbreak_arena.house import PREFIX
from callbreak_arena.protocol.limits import Limits
from callbreak_arena.protocol.typed_files import load_rules
from callbreak_arena.referee.play import HouseOpponent, require_own_ports
from callbreak_arena.table.local.match import LocalTable
from callbreak_arena.table.local.server import TableServer
from callbreak_cli.options import (
    limit_options,
    ready_bots,
    rules_option,
    sandbox_option,
    seed_option,
)

_FILLER = f"{PREFIX}steady"


@click.command("play")
@click.argument("bots", nargs=-1, metavar="[BOT [BOT BOT]]")
@rules_option
@seed_option
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port on 127.0.0.1.  [default: any free one]",
)
@click.option("--no-browser", is_flag=True, help="Only print the table's address.")
@limit_options
@sandbox_option
def command(
    bots: tuple[str, ...],
    rules: str,
    seed: str | None,
    port: int,
    no_browser: bool,
    no_sandbox: bool,
    **limits: int,
) -> None:
    """Play against these bots yourself, in a browser. It needs no site.

    house:steady takes the seats that are left. Your bots' logs are shown beside the table.

    \b
    callbreak play mybot
    """
    if len(bots) > 3:
        raise click.UsageError(f"A table has room for you and three bots, not {len(bots)}.")
    arguments, chosen = [*bots, *[_FILLER] * (3 - len(bots))], load_rules(rules)
    with ExitStack() as stack:
        ready = stack.enter_context(ready_bots(arguments, sandboxed=not no_sandbox))
        opponents = [
            HouseOpponent(bot.name) if argument.lower().startswith(PREFIX) else bot
            for argument, bot in zip(arguments, ready, strict=True)
        ]
        require_own_ports(opponents)
        seeds = game_seeds(new_seed() if seed is None else seed, 10**9)
        table = stack.enter_context(closing(LocalTable(opponents, chosen, Limits(**limits), seeds)))
        server = stack.enter_context(_listen(table, port))
        click.echo(server.address)
        click.echo("Your table is at that address. Press Ctrl+C to close it.", err=True)
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _listen(table: LocalTable, port: int) -> TableServer:
    try:
        return TableServer(table, port)
    except OSError as error:
        raise InputError(f"Cannot use port {port}: {error.strerror}. Try another --port.") from None
