"""The option that the commands which talk to a site share."""

import click

site_option = click.option(
    "--site",
    "address",
    metavar="ADDRESS",
    help="Which site.  [default: CALLBREAK_SITE, or the last that you signed in to]",
)
