"""Opening a season, changing it before it starts, and saying how long it will take."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import zip_longest
from statistics import fmean
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from callbreak_arena.errors import InputError
from callbreak_arena.league import knockout
from callbreak_arena.league.chances import smallest_gap
from callbreak_arena.league.season import SETS_A_LEG
from callbreak_arena.league.stages import SMALLEST_PART
from callbreak_platform.accounts.models import User
from callbreak_platform.jobs.workers import live_slots
from callbreak_platform.matches.actions import drop_sets
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.names import clean_name
from callbreak_platform.seasons.baselines import check_baselines
from callbreak_platform.seasons.checks import check_entries
from callbreak_platform.seasons.locking import locked, log, require_status
from callbreak_platform.seasons.models import Season
from callbreak_platform.seasons.qualifying import admit, check_qualifying
from callbreak_platform.seasons.rosters import match_rosters_to_dates
from callbreak_platform.times import for_log

TIMES = ("opens_at", "deadline", "starts_at")
YEARS = range(2000, 3000)
COPIED = (
    "description",
    "format",
    "scoring",
    "rounds",
    "sets_per_table",
    "entries_per_team",
    "private_rounds",
    "decider",
    "decider_cap",
    "keep_days",
    "baselines",
    "withhold_house_bots",
    "by_invitation",
    "groups",
    "from_each_group",
    "divisions",
    "promoted",
)
SETTINGS = ("name", *COPIED, "seeded_from", "qualify_from", "qualify_top", *TIMES)


def copy_of(season: Season) -> Season:
    """An unsaved season like this one, with no dates or entries, and a master seed of its own."""
    copy = Season(**{key: getattr(season, key) for key in ("name", *COPIED)})
    copy.rules, copy.limits = season.rules, season.limits
    return copy


@transaction.atomic
def open_season(user: User | None, start: Season, **settings: Any) -> Season:
    """`start` is unsaved, and has what `settings` does not give."""
    _apply(start, settings)
    log(start, user, f"Opened the season. The hash of its master seed is {start.seed_hash}.")
    admit(start)
    return start


def change_season(user: User, season: Season, **settings: Any) -> Season:
    with locked(season) as season:
        if settings.keys() == {"description"}:
            return _describe(user, season, settings["description"])
        require_status(season, "changed", Season.Status.OPEN)
        changes = {key: new for key, new in settings.items() if _differs(getattr(season, key), new)}
        words = [_change_in_words(season, key, new) for key, new in changes.items()]
        _apply(season, changes)
        match_rosters_to_dates(season)
        if changes.keys() & {"rules", "limits", "withhold_house_bots"}:
            drop_sets(MatchSet.objects.filter(entry_check__season=season))
        if changes:
            check_entries(season)
            log(season, user, f"Changed its {'; its '.join(words)}.")
            admit(season)
        return season


def _describe(user: User, season: Season, description: str) -> Season:
    """It decides no result, so it can be changed at any time."""
    if description != season.description:
        season.description = description
        season.save(update_fields=["description"])
        log(season, user, "Changed its description.")
    return season


def _change_in_words(season: Season, key: str, new: object) -> str:
    name = {"opens_at": "opening", "starts_at": "start"}.get(key, key.replace("_", " "))
    if key in ("description", "rules", "limits", "baselines"):
        return name
    return f"{name} from {_in_words(getattr(season, key))} to {_in_words(new)}"


def _in_words(value: object) -> str:
    if isinstance(value, datetime):
        return for_log(value)
    return "none" if value is None else str(value)


def _differs(old: object, new: object) -> bool:
    # The form has no seconds, so it sends back without them a time that it was not given.
    as_typed = old.replace(second=0, microsecond=0) if isinstance(old, datetime) else old
    return new not in (old, as_typed)


def _apply(season: Season, changes: dict[str, Any]) -> None:
    for key, value in changes.items():
        setattr(season, key, value)
    season.name = clean_name(season.name)
    _check_times(season, changes)
    check_baselines(season)
    check_qualifying(season)
    if season.groups and season.divisions:
        raise InputError("A season can have groups or divisions, but not both.")
    if season.groups and season.groups * season.from_each_group < SMALLEST_PART:
        raise InputError("At least two bots must go on from the groups to the knockout.")
    if season.decider and (season.split or not season.pairing.takes_decider):
        raise InputError(
            "Only a Swiss season or a round robin, with no groups or divisions, can end with a "
            "decider."
        )
    if season.pk:
        require_room(season, season.playing_entries().count())
    if season.pk and "entries_per_team" in changes:
        _require_no_extra_entries(season)
    season.save()


def _check_times(season: Season, changes: dict[str, Any]) -> None:
    if any(changes.get(key) and changes[key].year not in YEARS for key in TIMES):
        raise InputError(f"A time must be in the years {YEARS[0]} to {YEARS[-1]}.")
    for key, what in (("deadline", "deadline"), ("starts_at", "start")):
        when = getattr(season, key)
        if changes.get(key) and when <= timezone.now():
            raise InputError(f"The {what} is in the past.")
        if when and season.opens_at and when <= season.opens_at:
            raise InputError(f"The {what} must come after the entries open.")
    start, deadline = season.starts_at, season.deadline
    if changes.keys() & {"deadline", "starts_at"} and start and deadline and start < deadline:
        raise InputError("The start cannot come before the deadline.")


def _require_no_extra_entries(season: Season) -> None:
    """Which of a team's entries should go is not for the site to guess."""
    counts = season.playing_entries().order_by("bot__team__name").values_list("bot__team__name")
    over = counts.annotate(count=Count("pk")).filter(count__gt=season.entries_per_team)
    if names := [name for name, _ in over]:
        more = f" and {len(names) - 10} more" if len(names) > 10 else ""
        raise InputError(
            f"These teams have more entries than {season.entries_per_team}: "
            f"{', '.join(names[:10])}{more}. Withdraw the extra ones first."
        )


def require_room(season: Season, entries: int) -> None:
    if entries > season.pairing.max_entries:
        raise InputError(
            f"A {season.pairing.title.lower()} takes at most {season.pairing.max_entries} entries."
        )


@dataclass(frozen=True)
class Forecast:
    entries: int
    rounds: int
    matches: int
    # At the pace of the site's latest sets. None on a site that has played none.
    seconds: int | None
    exact: bool
    # In points a match: the smallest between two bots that it shows about 19 times in 20.
    gap: float
    # The most that a decider adds.
    decider_matches: int
    decider_seconds: int | None

    @property
    def duration(self) -> str:
        return _as_duration(self.seconds or 0)

    @property
    def decider_duration(self) -> str:
        return _as_duration(self.decider_seconds or 0)


def _as_duration(seconds: int) -> str:
    if seconds < 90:
        return "a minute"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def forecast(season: Season, entries: int, *, quick: bool = False) -> Forecast:
    """What a field of this size would play, without tie-breaks. An exact one can be slow."""
    require_room(season, entries)
    entries = max(entries, season.pairing.min_entries)
    estimate = season.pairing.estimate_rounds if quick else None
    parts = max(min(season.groups or season.divisions or 1, entries // SMALLEST_PART), 1)
    sizes = [(entries + n) // parts for n in range(parts)]
    plan = estimate or season.pairing.plan_rounds
    schedules = [season.pairing.table_counts(n, plan(n, season.rounds_asked)) for n in sizes]
    tables = [sum(side_by_side) for side_by_side in zip_longest(*schedules, fillvalue=0)]
    if season.groups:
        tables += knockout.table_counts(sum(min(n, season.from_each_group) for n in sizes))
    rounds, sets = len(tables), [n * season.sets_per_table for n in tables]
    slots = live_slots() or 1
    # A round waits for its last set, so it takes whole turns of the workers.
    turns = sum(-(-count // slots) for count in sets)
    pace = _seconds_a_deal()

    def seconds(turns: int) -> int | None:
        return None if pace is None else round(turns * 4 * season.rules.rounds * pace)

    # In a knockout, one table's sets settle who goes out.
    judged_on = season.sets_per_table * (1 if season.pairing.eliminates else len(schedules[0]))
    return Forecast(
        entries,
        rounds,
        4 * sum(sets),
        seconds(turns),
        exact=estimate is None,
        gap=smallest_gap(judged_on, season.rules.rounds),
        decider_matches=4 * season.decider_sets,
        decider_seconds=seconds(-(-season.decider_sets // min(slots, SETS_A_LEG))),
    )


def _seconds_a_deal() -> float | None:
    latest = (
        MatchSet.objects.filter(finished_at__isnull=False)
        .exclude(kind=MatchSet.Kind.TRIAL)
        .order_by("-finished_at")[:100]
    )
    paces = [
        (each.finished_at - each.started_at) / timedelta(seconds=4 * each.rules.rounds)
        for each in latest
        if each.finished_at and each.started_at
    ]
    return fmean(paces) if paces else None
