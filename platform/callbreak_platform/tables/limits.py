"""What one person, address, team or worker can have. docs/playing.md lists the numbers."""

from datetime import timedelta

from django.db.models import QuerySet, Sum
from django.db.models.functions import Now

from callbreak_arena.errors import InputError
from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.budget.errors import FullError, TooManyError
from callbreak_platform.jobs.workers import live_workers
from callbreak_platform.tables.models import Table
from callbreak_platform.tables.players import Player

MAX_ROUNDS = 20
# After this a table is idle: it counts towards no limit, and its uploaded bots are stopped.
IDLE = timedelta(minutes=10)
TABLES_PER_PERSON = 5
PROGRAMS_PER_PERSON = 4
DAILY_PER_PERSON = 200
# Times the tables that an address can have in play.
DAILY_PER_ADDRESS = 20
DAY = timedelta(days=1)


def in_play() -> QuerySet[Table]:
    return Table.objects.filter(status__in=Table.LIVE, changed_at__gt=Now() - IDLE)


def require_play_on(site_settings: SiteSettings) -> None:
    if not site_settings.play_is_on:
        raise InputError("The organisers have turned play off on this site.")


def require_room(table: Table, player: Player, site_settings: SiteSettings) -> None:
    """For a table that is not stored yet. The caller holds the policy's lock."""
    today = Table.objects.filter(created_at__gt=Now() - DAY)
    if player.person_hash:
        _require_personal_room(table, today)
    if in_play().filter(opened_from=table.opened_from).count() >= site_settings.tables_per_address:
        raise TooManyError(
            f"Your network has {site_settings.tables_per_address} tables in play, which is the "
            "limit. Try again when one has ended."
        )
    daily = DAILY_PER_ADDRESS * site_settings.tables_per_address
    if today.filter(opened_from=table.opened_from).count() >= daily:
        raise TooManyError(f"Your network has had its {daily} tables in the last 24 hours.")
    cap = site_settings.table_matches_per_day
    if table.charged_team_id and today.filter(charged_team=table.charged_team_id).count() >= cap:
        raise TooManyError(
            f"Your team has had its {cap} matches against other teams' bots in the last 24 hours. "
            "You can still play against the house bots and your own."
        )
    if in_play().count() >= site_settings.tables_at_once:
        raise FullError("The site is full: all its tables are in play. Try again in a few minutes.")
    if table.programs:
        _require_worker(table, site_settings)


def _require_personal_room(table: Table, today: QuerySet[Table]) -> None:
    own = in_play().filter(opened_by=table.opened_by)
    if own.count() >= TABLES_PER_PERSON:
        raise TooManyError(f"You have {TABLES_PER_PERSON} tables in play. Finish or leave one.")
    if _programs(own) + table.programs > PROGRAMS_PER_PERSON:
        raise TooManyError(
            f"Your tables can have {PROGRAMS_PER_PERSON} uploaded bots in play at once. "
            "Finish or leave one."
        )
    if today.filter(opened_by=table.opened_by).count() >= DAILY_PER_PERSON:
        raise TooManyError(f"You have had your {DAILY_PER_PERSON} tables in the last 24 hours.")


def _require_worker(table: Table, site_settings: SiteSettings) -> None:
    workers = list(live_workers())
    able = [worker.name for worker in workers if {*table.needs.split()} <= worker.abilities]
    if not able:
        raise FullError("No worker can run those bots together just now. The house bots can play.")
    # A table that no worker has taken yet may go to any.
    taken = _programs(in_play().filter(worker__in=["", *able]))
    if taken + table.programs > site_settings.table_bots_per_worker * len(able):
        raise FullError(
            "The site is full: it has no room for another uploaded bot at a table. "
            "Try again in a few minutes, or play against the house bots."
        )


def _programs(tables: QuerySet[Table]) -> int:
    return int(tables.aggregate(all=Sum("programs", default=0))["all"])
