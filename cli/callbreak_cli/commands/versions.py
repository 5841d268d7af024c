import click

from callbreak_cli.remote.bots import Version, bot_named, rows
from callbreak_cli.remote.options import site_option
from callbreak_cli.remote.site import Site
from callbreak_cli.terminal import printable


@click.command("versions")
@click.argument("name")
@site_option
def command(name: str, address: str | None) -> None:
    """List the versions of your bot NAME on a site, newest first."""
    site = Site.at(address)
    bot = bot_named(site, name)
    versions = list(rows(site, f"bots/{bot.id}/versions/", Version))
    click.echo("Version  Uploaded    Status")
    for version in versions:
        status = version.status.replace("_", " ") + ", held" * version.held
        status = "active" if version.number == bot.active_version else status
        click.echo(printable(f"{version.number:7}  {version.created_at[:10]}  {status}"))
