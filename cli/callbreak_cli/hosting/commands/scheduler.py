import click

from callbreak_cli.hosting.start import start_site


@click.command("scheduler")
def command() -> None:
    """Run only the scheduler of a site on several machines. A second one does no harm."""
    start_site()
    from callbreak_platform.hosting import cluster

    cluster.scheduler()
