"""From open, through waiting for the last trials, to the first round."""

from django.utils import timezone

from callbreak_arena.errors import InputError
from callbreak_arena.rules import FAULT_RULE
from callbreak_platform.accounts.models import User
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.ladder.queries import places
from callbreak_platform.seasons import checks
from callbreak_platform.seasons.locking import locked, log, move_to, require_status
from callbreak_platform.seasons.models import Entry, Season
from callbreak_platform.seasons.results import standings_of
from callbreak_platform.seasons.rosters import match_rosters_to_dates
from callbreak_platform.seasons.rounds import pair_next_round

TOO_FEW = "A season needs at least two entries"


def start(user: User | None, season: Season) -> str:
    with locked(season) as season:
        require_status(season, "started", Season.Status.OPEN)
        if (count := season.playing_entries().count()) < 2:
            raise InputError(f"{TOO_FEW}, and this one has {count}.")
        season.started_at = timezone.now()
        move_to(season, Season.Status.STARTING, user, "Started it. Later uploads do not count.")
        _begin_once_checked(season)
        if season.status == Season.Status.OPEN:
            return f"It could not start, and is open again. {TOO_FEW} with a passing version."
        return f"Started it with {count} entries. Later uploads do not count."


def prepare(season: Season) -> None:
    """The scheduler's turn for a season that has not begun."""
    if season.status == Season.Status.OPEN and not _is_due(season):
        return
    with locked(season) as season:
        if season.status == Season.Status.OPEN and _is_due(season):
            season.started_at = season.starts_at
            move_to(season, Season.Status.STARTING, None, "Started it at its set time.")
        if season.status == Season.Status.STARTING:
            _begin_once_checked(season)


def _is_due(season: Season) -> bool:
    return season.starts_at is not None and season.starts_at <= timezone.now()


def _begin_once_checked(season: Season) -> None:
    match_rosters_to_dates(season)
    chosen = checks.check_entries(season)
    if not any(choice.waiting for choice in chosen.values()):
        _begin(season, chosen)


def _begin(season: Season, chosen: dict[int, checks.Choice]) -> None:
    playable = [bot for bot, choice in chosen.items() if choice.version]
    if len(playable) < 2:
        season.started_at = season.starts_at = None
        text = f"Opened it again. {TOO_FEW} with a passing version, and it had {len(playable)}."
        move_to(season, Season.Status.OPEN, None, text)
        match_rosters_to_dates(season)
        return
    seeding = _seeding(season, playable)
    entries = list(season.playing_entries().select_related("bot"))
    for entry in entries:
        entry.version = chosen[entry.bot_id].version
        if entry.version:
            entry.seeding = seeding[entry.bot_id]
        else:
            entry.state = Entry.State.LEFT_OUT
            why = (
                "an organiser had voided" if entry.bot.voided else "had no passing version in time"
            )
            log(season, None, f"Left out {entry.bot.name}, which {why}.")
    Entry.objects.bulk_update(entries, ["version", "seeding", "state"], batch_size=200)
    season.fault_rule = FAULT_RULE
    season.planned_rounds = season.pairing.plan_rounds(len(playable), season.rounds)
    text = f"Play began, with {len(playable)} entries. Rounds planned: {season.planned_rounds}."
    move_to(season, Season.Status.RUNNING, None, text)
    pair_next_round(season)


def _seeding(season: Season, bots: list[int]) -> dict[int, int]:
    """From 1. Bots with no rank to go by share the last number."""
    if season.seeded_from:
        ranks = {row.bot: row.rank for row in standings_of(season.seeded_from) if row.rank}
    else:
        ranks = {place.bot: place.rank for place in places(Ladder.current())}
    known = sorted({ranks[bot] for bot in bots if bot in ranks})
    number = {rank: n for n, rank in enumerate(known, start=1)}
    return {bot: number[ranks[bot]] if bot in ranks else len(known) + 1 for bot in bots}
