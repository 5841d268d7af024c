import click

from callbreak_cli.remote.options import site_option
from callbreak_cli.remote.sign_ins import chosen_site, forget


@click.command("logout")
@site_option
def command(address: str | None) -> None:
    """Remove a site's token from this machine."""
    address = chosen_site(address)
    forget(address)
    click.echo(f"Signed out of {address}. To revoke the token, go to {address}/account/")
