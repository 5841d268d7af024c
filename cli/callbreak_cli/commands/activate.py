import click

from callbreak_cli.remote.bots import Version, await_verdict, own_bot_named
from callbreak_cli.remote.options import site_option
from callbreak_cli.remote.site import Site


@click.command("activate")
@click.argument("name")
@click.argument("version", type=click.IntRange(1, 10**9))
@site_option
def command(name: str, version: int, address: str | None) -> None:
    """Make a held or earlier VERSION of your bot NAME the active one.

    It is entered again under a new number, plays a trial, and is rated afresh.

    \b
    callbreak activate mybot 2
    """
    site = Site.at(address)
    bot = own_bot_named(site, name)
    copy = site.post(f"bots/{bot.id}/versions/{version}/activate/", Version)
    click.echo(f"Version {version} is entered again as version {copy.number}.", err=True)
    await_verdict(site, bot, copy.number)
