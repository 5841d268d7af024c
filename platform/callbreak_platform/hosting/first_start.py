"""Gives a migrated database what every page counts on. It is safe to do at every start."""

from django.core.management import call_command

from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.bots.house import install_house_bots
from callbreak_platform.jobs.shares import open_lanes
from callbreak_platform.ladder.models import Ladder


def prepare_site() -> None:
    call_command("createcachetable", verbosity=0)
    open_lanes()
    SiteSettings.current()
    install_house_bots()
    if not Ladder.objects.exists():
        Ladder.objects.create()
