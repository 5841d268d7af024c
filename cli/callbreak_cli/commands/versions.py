import shlex

import click

from callbreak_cli.remote.bots import Version, own_bot_named, rows
from callbreak_cli.remote.options import site_option
from callbreak_cli.remote.site import Site
from callbreak_cli.terminal import printable


@click.command("versions")
@click.argument("name")
@site_option
def command(name: str, address: str | None) -> None:
    """List the versions of your bot NAME on a site, newest first."""
    site = Site.at(address)
    bot = own_bot_named(site, name)
    versions = list(rows(site, f"bots/{bot.id}/versions/", Version))
    click.echo("Version  Uploaded    Status")
    for version in versions:
        status = version.status.replace("_", " ") + ", held" * version.held
        status = "active" if version.number == bot.active_version else status
        click.echo(printable(f"{version.number:7}  {version.created_at[:10]}  {status}"))
    held = [version.number for version in versions if version.held and version.status == "passed"]
    if held and bot.active_version is None:
        activate = f"callbreak activate {shlex.quote(bot.name)} {max(held)}"
        click.echo(printable(f"{bot.name} is held. To put it on the ladder, run: {activate}"))
