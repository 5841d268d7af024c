"""Moves a running season on: pairs a round, queues its sets, and shows it when all have ended.

Each step is one transaction under the season's lock, worked out from what is stored. So it can be
taken twice, by a worker and by the scheduler, or cut off at any moment.
"""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from callbreak_arena.league import season as league
from callbreak_platform.accounts.models import User
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.bots.models import Version
from callbreak_platform.jobs.models import Job
from callbreak_platform.matches import queries
from callbreak_platform.matches.actions import (
    SEASON_SET,
    NewSet,
    SetIds,
    jobs_of,
    reserve_ids,
    seat_sets,
)
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.places import place_last
from callbreak_platform.seasons.locking import locked, move_to
from callbreak_platform.seasons.models import Entry, Fixture, Round, Season
from callbreak_platform.seasons.results import as_values, standings_of

Visibility = MatchSet.Visibility


def unfinished_sets(season: Season, *statuses: str) -> QuerySet[MatchSet]:
    return queries.unfinished_sets(*statuses).filter(fixture__round__season=season)


def advance(season: Season) -> None:
    unfinished, failed = unfinished_sets(season), unfinished_sets(season, Job.Status.FAILED)
    if unfinished.exists() and not failed.exists():
        return
    with locked(season) as season:
        if season.status != Season.Status.RUNNING or season.all_played:
            return
        if failed.exists():
            hold(season, None, "Paused it, because a set could not be played. No bot is to blame.")
        elif not unfinished.exists():
            _end_round(season)


def hold(season: Season, by: User | None, text: str) -> None:
    jobs_of(unfinished_sets(season)).update(paused=True)
    move_to(season, Season.Status.PAUSED, by, text)


def _end_round(season: Season) -> None:
    rounds = list(season.season_rounds.all())
    values, latest = as_values(season, rounds), rounds[-1]
    tied = [n for n in range(len(latest.tables)) if season.pairing.needs_tie_break(values, n)]
    if tied:
        queue_sets(season, latest, [(n, len(values.rounds[-1].sets[n]) + 1) for n in tied])
        return
    latest.played = True
    latest.save()
    if not latest.private:
        show(latest)
    pair_next_round(season, values)


def pair_next_round(season: Season, values: league.Season | None = None) -> None:
    values = values or as_values(season, [])
    tables = season.pairing.next_tables(values) if len(values.still_in()) > 1 else []
    if not tables:
        season.all_played = True
        season.save()
        finish_if_all_shown(season)
        return
    number = len(values.rounds) + 1
    # Counted from this round's field, because withdrawals can bring a knockout's final nearer.
    to_play = season.pairing.table_counts(sum(map(len, tables)), values.planned_rounds - number + 1)
    private = len(to_play) <= season.private_rounds
    new = season.season_rounds.create(
        number=number,
        tables=tables,
        private=private,
        tie_break_ids=_reserve_tie_breaks(season, len(tables)),
    )
    sets = range(1, season.sets_per_table + 1)
    queue_sets(season, new, [(table, each) for each in sets for table in range(len(tables))])


class Seating:
    """Who plays a table's set, and in which order. House bots take the empty seats."""

    def __init__(self, season: Season) -> None:
        self.values, self._fillers = as_values(season, []), table_fillers()
        playing = season.playing_entries().select_related("version")
        self._versions = {entry.bot_id: entry.version for entry in playing if entry.version}

    def table(self, of_round: Round, table: int, number: int) -> list[Version]:
        versions = self._versions
        seated = {bot: versions[bot] for bot in of_round.tables[table] if bot in versions}
        spare = [filler for filler in self._fillers if filler.bot_id not in seated]
        seated |= {filler.bot_id: filler for filler in spare[: 4 - len(seated)]}
        order = self.values.round_the_table(list(seated), of_round.number, number)
        return [seated[bot] for bot in order]


def queue_sets(season: Season, of_round: Round, sets: Sequence[tuple[int, int]]) -> None:
    """Each is a table's number and which of its sets it is."""
    seating = Seating(season)

    def new_set(table: int, number: int) -> NewSet:
        # That a table needs a tie-break is a result too.
        tie_break = number - season.sets_per_table
        reserved = tie_break > 0 and of_round.tie_break_ids
        return NewSet(
            seating.table(of_round, table, number),
            Visibility.HIDDEN if of_round.private or tie_break > 0 else Visibility.SEALED,
            seating.values.set_seed(of_round.number, number),
            SetIds(*of_round.tie_break_ids[table][tie_break - 1]) if reserved else None,
        )

    seated = seat_sets(SEASON_SET, [new_set(*each) for each in sets], season)
    Fixture.objects.bulk_create(
        Fixture(set=match_set, round=of_round, table=table, number=number)
        for match_set, (table, number) in zip(seated, sets, strict=True)
    )


def _reserve_tie_breaks(season: Season, tables: int) -> list[list[SetIds]]:
    """Otherwise the gaps in the public ids would show whether a table was tied.

    They come before the round's own sets, so a restored backup cannot give them out again.
    """
    most = season.pairing.max_tie_break_sets
    ids = reserve_ids(tables * most)
    return [ids[table * most : (table + 1) * most] for table in range(tables)] if most else []


def show(played: Round) -> None:
    MatchSet.objects.filter(fixture__round=played).update(visibility=Visibility.PUBLIC)
    played.shown = True
    played.save()
    place_disqualified_last(played.season)


def place_disqualified_last(season: Season) -> None:
    out = season.entries.filter(state=Entry.State.DISQUALIFIED).values_list("bot", flat=True)
    place_last(set(out), MatchSet.objects.filter(fixture__round__season=season))


def finish_if_all_shown(season: Season) -> None:
    if season.all_played and not season.season_rounds.filter(shown=False).exists():
        season.ended_at = timezone.now()
        text = f"The season ended. Its master seed was {season.master_seed}."
        move_to(season, Season.Status.FINISHED, None, text)
        crown(season)


def crown(season: Season) -> None:
    season.champions.set([row.bot for row in standings_of(season) if row.rank == 1])
