import click

from callbreak_cli.site_start import start_site


@click.group("admin")
def command() -> None:
    """Look after the site whose data is in CALLBREAK_DATA."""


@command.command()
@click.argument("name")
@click.option("--staff", is_flag=True, help="Make an organiser.")
def adduser(name: str, staff: bool) -> None:
    """Make an account.

    Prints a one-time link to set its password, then its API token as the last line.
    """
    start_site()
    from callbreak_platform.accounts.links import password_link
    from callbreak_platform.accounts.registration import add_user
    from callbreak_platform.accounts.tokens import issue_token
    from callbreak_platform.hosting.address import site_address
    from callbreak_platform.hosting.database import migrate

    migrate()
    user = add_user(name, staff=staff)
    click.echo(f"Set the password of {user.username} at {site_address()}{password_link(user)}")
    click.echo("The API token is:")
    click.echo(issue_token(user))
