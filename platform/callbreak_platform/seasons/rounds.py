"""Moves a running season on: pairs a round, queues its sets, and shows it when all have ended.

Each step is one transaction under the season's lock, worked out from what is stored. So it can be
taken twice, by a worker and by the scheduler, or cut off at any moment.
"""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from callbreak_arena.league import season as league
from callbreak_platform.accounts.models import User
from callbreak_platform.bots.house import table_fillers
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.seating import seat_set
from callbreak_platform.seasons.acts import locked, move_to
from callbreak_platform.seasons.models import Entry, Fixture, Round, Season
from callbreak_platform.seasons.results import as_values, frozen_entries, standings_of

Status, Visibility = MatchSet.Status, MatchSet.Visibility


def unfinished_sets(season: Season) -> QuerySet[MatchSet]:
    return MatchSet.objects.filter(fixture__round__season=season, status__in=MatchSet.UNFINISHED)


def advance(season: Season) -> None:
    unfinished = unfinished_sets(season)
    if unfinished.exists() and not unfinished.filter(status=Status.FAILED).exists():
        return
    with locked(season) as season:
        if season.status != Season.Status.RUNNING or season.all_played:
            return
        if unfinished.filter(status=Status.FAILED).exists():
            hold(season, None, "Paused it, because a set could not be played. No bot is to blame.")
        elif not unfinished.exists():
            _end_round(season)


def hold(season: Season, by: User | None, text: str) -> None:
    unfinished_sets(season).update(paused=True)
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
    new = season.season_rounds.create(number=number, tables=tables, private=private)
    sets = range(1, season.sets_per_table + 1)
    queue_sets(season, new, [(table, each) for each in sets for table in range(len(tables))])


def queue_sets(season: Season, of_round: Round, sets: Iterable[tuple[int, int]]) -> None:
    """Each is a table's number and which of its sets it is. House bots take the empty seats."""
    values, fillers = as_values(season, []), table_fillers()
    playing = frozen_entries(season).filter(state=Entry.State.PLAYING).select_related("version")
    versions = {entry.bot_id: entry.version for entry in playing if entry.version}
    for table, number in sets:
        seated = {bot: versions[bot] for bot in of_round.tables[table] if bot in versions}
        spare = [filler for filler in fillers if filler.bot_id not in seated]
        seated |= {filler.bot_id: filler for filler in spare[: 4 - len(seated)]}
        order = values.round_the_table(list(seated), of_round.number, number)
        # That a table needs a tie-break is a result too.
        hidden = of_round.private or number > season.sets_per_table
        match_set = seat_set(
            MatchSet.Kind.SEASON,
            [seated[bot] for bot in order],
            season,
            Visibility.HIDDEN if hidden else Visibility.SEALED,
            values.set_seed(of_round.number, number),
        )
        Fixture.objects.create(set=match_set, round=of_round, table=table, number=number)


def show(played: Round) -> None:
    MatchSet.objects.filter(fixture__round=played).update(visibility=Visibility.PUBLIC)
    played.shown = True
    played.save()


def finish_if_all_shown(season: Season) -> None:
    if season.all_played and not season.season_rounds.filter(shown=False).exists():
        season.ended_at = timezone.now()
        text = f"The season ended. Its master seed was {season.master_seed}."
        move_to(season, Season.Status.FINISHED, None, text)
        crown(season)


def crown(season: Season) -> None:
    season.champions.set([row.bot for row in standings_of(season) if row.rank == 1])
