"""Reads a season out of the database, as the values that the league's pure functions take."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from typing import TypeVar, cast

from django.core.cache import cache
from django.db.models import Count, QuerySet

from callbreak_arena.league import decider, stages
from callbreak_arena.league import season as league
from callbreak_arena.league.chances import Chance, chances
from callbreak_arena.league.standings import Standing, standings
from callbreak_platform.matches.models import Seat
from callbreak_platform.seasons.baselines import baseline_bots
from callbreak_platform.seasons.models import Entry, Round, Season

Figures = TypeVar("Figures")


def frozen_entries(season: Season) -> QuerySet[Entry]:
    """Those that the season began with."""
    return season.entries.exclude(version=None)


def shown_rounds(season: Season) -> list[Round]:
    return list(season.season_rounds.filter(shown=True))


def values_up_to(played: Round) -> league.Season:
    """With that round's results, shown or not."""
    rounds = played.season.season_rounds.filter(number__lte=played.number)
    return as_values(played.season, list(rounds))


def as_values(season: Season, rounds: Sequence[Round]) -> league.Season:
    """With the finished sets of these rounds, which run from the first."""
    sets = _finished_sets(rounds)
    entries = frozen_entries(season).values_list(*league.SeededEntry.__struct_fields__)
    return league.Season(
        format=season.format,
        scoring=season.scoring,
        planned_rounds=season.planned_rounds or 0,
        sets_per_table=season.sets_per_table,
        master_seed=season.master_seed,
        entries=[league.SeededEntry(*fields) for fields in entries],
        rounds=[
            league.Round(each.tables, [sets[each.pk, n] for n in range(len(each.tables))])
            for each in rounds
        ],
        tie_breaks="added" if season.tie_breaks == "added" else "apart",
        baselines=baseline_bots(season),
        schedule_rule=season.schedule_rule,
        decider_sets=season.decider_sets,
        gauntlet_ranking="margin" if season.gauntlet_ranking == "margin" else "points",
    )


def _finished_sets(rounds: Sequence[Round]) -> dict[tuple[int, int], list[league.SetResults]]:
    fixture = "match__set__fixture__"
    place = (f"{fixture}round", f"{fixture}table", f"{fixture}number")
    seats = (
        Seat.objects.filter(match__set__fixture__round__in=rounds, match__set__job=None)
        .order_by(f"{fixture}round_id", *place[1:], "match__number", "number")
        .values_list(*place, "bot", "counted_total", "fault")
    )
    sets = defaultdict(list)
    for (round_id, table, _), group in groupby(seats, key=itemgetter(0, 1, 2)):
        rows = [row[3:] for row in group]
        sets[round_id, table].append([_match(rows[n : n + 4]) for n in range(0, len(rows), 4)])
    return sets


def _match(seats: list[tuple[int, int, str]]) -> list[league.Result]:
    return [league.Result(bot, total, bool(fault)) for bot, total, fault in seats]


def standings_of(season: Season) -> list[Standing]:
    """From the rounds that have been shown. Staff get the same, so they can project the page."""
    if split := season.split:
        parts = list(season.parts())
        knockout = any(part.stored_source for part in parts)
        return stages.overall(split, [standings_of(part) for part in parts], knockout)
    return cached(season, shown_rounds(season), standings)


def chances_of(season: Season) -> list[Chance]:
    """From the rounds that have been shown. Only the parts of a split season have any."""
    return cached(season, shown_rounds(season), chances)


def decider_outcome(season: Season) -> decider.Outcome | None:
    """None until its last leg has been shown."""
    return cached(season, shown_rounds(season), decider.outcome) if season.decider else None


def finishing_order(season: Season) -> list[int]:
    """Its ties go by the master seed, so it is only for a season that has finished."""
    return stages.finishing_order(as_values(season, []), standings_of(season))


def as_source(season: Season, ranked: Iterable[Season], top: int | None) -> stages.EarlierResults:
    """`ranked` is the season itself, or its groups or divisions."""
    out = frozen_entries(season).exclude(state=Entry.State.PLAYING).values_list("bot", "state")
    orders = [finishing_order(each)[:top] for each in ranked]
    return stages.EarlierResults(season.name, season.seed_hash, orders, top, dict(out))


def cached(
    season: Season, shown: Sequence[Round], work_out: Callable[[league.Season], Figures]
) -> Figures:
    """A large season has 100,000 results, and all who watch it ask for them every few seconds.

    They change only when it begins, a round is shown or an entry is taken out.
    """
    counts = frozen_entries(season).aggregate(
        Count("pk"), Count("left_in_round"), Count("disqualified_in_round")
    )
    key = f"season-{season.pk}-{work_out.__name__}-{len(shown)}-{sum(counts.values())}"
    return cast(Figures, cache.get_or_set(key, lambda: work_out(as_values(season, shown)), 3600))
