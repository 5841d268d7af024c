import click
from msgspec import Struct

from callbreak_cli.remote.bots import bot_named, own_bot_named
from callbreak_cli.remote.options import site_option
from callbreak_cli.remote.site import Site


class QueuedSet(Struct):
    id: int


@click.command("challenge")
@click.argument("name")
@click.argument("opponents", nargs=-1, metavar="[OPPONENT]...")
@click.option(
    "--version",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help="Any version that has passed, such as a held one.  [default: the active one]",
)
@site_option
def command(
    name: str, opponents: tuple[str, ...], version: int | None, address: str | None
) -> None:
    """Ask a site for an unrated set between your bot NAME and up to three of its other bots.

    House bots take the seats that are left. It prints the link to the set.

    \b
    callbreak challenge mybot rival --version 2
    """
    site = Site.at(address)
    own, others = own_bot_named(site, name).id, [bot_named(site, each).id for each in opponents]
    body = {"bot": own, "opponents": others, **({"version": version} if version else {})}
    click.echo(f"{site.address}/sets/{site.post('challenges/', QueuedSet, json=body).id}/")
