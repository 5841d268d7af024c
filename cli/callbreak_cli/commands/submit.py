from gettext import ngettext
from pathlib import Path

import click

from callbreak_arena.errors import InputError
from callbreak_cli.options import name_of
from callbreak_cli.progress import read_with_progress
from callbreak_cli.remote.bots import (
    Named,
    SiteBot,
    Version,
    account,
    await_verdict,
    find_bot,
    find_own_bot,
    name_for_team,
)
from callbreak_cli.remote.options import site_option
from callbreak_cli.remote.packing import Packed, pack
from callbreak_cli.remote.site import Site
from callbreak_cli.terminal import printable
from callbreak_sandbox.scratch import scratch_folder

_NAMES_SHOWN = 10


@click.command("submit")
@click.argument("path", metavar="BOT", type=click.Path(exists=True, path_type=Path))
@click.option("--name", help="The bot's name on the site.  [default: the folder's or file's]")
@click.option("--hold", is_flag=True, help="For unrated sets only, so that no rank is at stake.")
@site_option
def command(path: Path, name: str | None, hold: bool, address: str | None) -> None:
    """Upload BOT to a site, wait for its trial match, and print the verdict and the link.

    If your team has a bot of that name, this is its next version. If another team has the folder's
    name, your team's number is added to it, as in mybot-team7. Hidden files, keys, virtual
    environments and build output are left out. The exit status is 1 if the version is rejected.

    \b
    callbreak login https://arena.example.org
    callbreak submit mybot
    """
    site, wanted = Site.at(address), name_of(path) if name is None else name
    with scratch_folder() as folder:
        packed = pack(path, folder)
        team = account(site).team
        bot = find_own_bot(site, wanted, team)
        name = bot.name if bot else _free_name(site, wanted, team, chosen=name is not None)
        _say_what_goes(packed, site)
        with read_with_progress(packed.path, "Uploading") as file:
            files = {"file": (packed.path.name, file)}
            if bot is None:
                bot = site.post("bots/", SiteBot, data={"name": name, "hold": hold}, files=files)
                number = 1
            else:
                versions = f"bots/{bot.id}/versions/"
                number = site.post(versions, Version, data={"hold": hold}, files=files).number
    await_verdict(site, bot, number)


def _free_name(site: Site, name: str, team: Named, *, chosen: bool) -> str:
    """Names are unique on a site, but a whole class may have the same name for its folders."""
    if not find_bot(site, name):
        return name
    instead = name_for_team(name, team)
    if chosen or find_bot(site, instead):
        raise InputError(f"{name} is another team's name. Choose your own with --name.")
    click.echo(printable(f"Another team has the name {name}, so yours is {instead}."), err=True)
    return instead


def _say_what_goes(packed: Packed, site: Site) -> None:
    one, many = "Sending {count} file to {site}.", "Sending {count:,} files to {site}."
    said = ngettext(one, many, packed.files).format(count=packed.files, site=site.address)
    click.echo(said, err=True)
    names, more = ", ".join(packed.left_out[:_NAMES_SHOWN]), len(packed.left_out[_NAMES_SHOWN:])
    if names:
        said = f"Left out: {names} and {more:,} more" if more else f"Left out: {names}"
        click.echo(printable(said), err=True)
