import sys

import click

from callbreak_cli.remote.bots import account
from callbreak_cli.remote.sign_ins import clean_token, remember, site_address, tokens_file
from callbreak_cli.remote.site import Site
from callbreak_cli.terminal import printable


@click.command("login")
@click.argument("address")
def command(address: str) -> None:
    """Sign in to the site at ADDRESS, once, for submit and the other commands that use it.

    It asks for an API token, which you make on your account page there, or reads one from standard
    input. The token is kept in a file that only you can read, and is sent to that site alone.

    \b
    callbreak login https://arena.example.org
    """
    address = site_address(address)
    if address.startswith("http:") and not Site(address, None).is_local:
        click.echo(f"{address} has no HTTPS, so others on the network can see a token.", err=True)
    if sys.stdin.isatty():
        typed = click.prompt(f"A token from {address}/account/", hide_input=True, err=True)
    else:
        typed = sys.stdin.readline(1000)
    token = clean_token(typed)
    me = account(Site(address, token))
    remember(address, token)
    click.echo(printable(f"Signed in to {address} as {me.username}."))
    click.echo(printable(f"The token is in {tokens_file()}."), err=True)
