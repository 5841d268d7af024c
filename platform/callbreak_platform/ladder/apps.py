from typing import Any

from django.apps import AppConfig
from django.core.management import call_command
from django.db.models.signals import post_migrate


class LadderConfig(AppConfig):
    name = "callbreak_platform.ladder"

    def ready(self) -> None:
        post_migrate.connect(_furnish_site, sender=self)


def _furnish_site(plan: Any = None, **_: Any) -> None:
    """Gives a migrated database what every page counts on, whichever command migrated it."""
    from callbreak_platform.accounts.models import Policy
    from callbreak_platform.bots.house import install_house_bots
    from callbreak_platform.ladder.models import Ladder

    if any(backwards for _, backwards in plan or []):
        return
    call_command("createcachetable", verbosity=0)
    Policy.current()
    install_house_bots()
    if not Ladder.objects.exists():
        Ladder.objects.create()
