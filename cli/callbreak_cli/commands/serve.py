import os

import click

from callbreak_cli.site_start import start_site


@click.command("serve")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. 0.0.0.0 lets a classroom in.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--workers",
    type=click.IntRange(1, 512),
    help="How many sets are played at once.  [default: one for each core]",
)
def command(host: str, port: int, workers: int | None) -> None:
    """Run the whole site on this machine.

    Starts the web server, a private Redis, the workers and the scheduler. The site's data is in the
    folder that CALLBREAK_DATA names, by default ~/.local/share/callbreak.
    """
    start_site()
    from callbreak_platform.hosting.serve import serve

    serve(host, port, workers or os.cpu_count() or 1, click.echo)
