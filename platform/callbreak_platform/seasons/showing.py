"""A season as its pages and endpoints show it. Nothing here comes from a round not yet shown."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Count, Q

from callbreak_arena.league import knockout
from callbreak_arena.league import season as league
from callbreak_arena.league.scoring import UNIT, tallies
from callbreak_arena.league.standings import Standing
from callbreak_platform.accounts.models import User, Visitor
from callbreak_platform.bots.models import Bot
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.seasons import checks
from callbreak_platform.seasons.models import Entry, Fixture, Round, Season
from callbreak_platform.seasons.results import remembered, shown_rounds, standings_of


@dataclass(frozen=True)
class Row:
    entry: Entry
    standing: Standing


@dataclass(frozen=True)
class EntryRow:
    entry: Entry
    # Before the start, for the entry's own team and staff: what it would play, and why.
    choice: checks.Choice | None


@dataclass(frozen=True)
class TableSeat:
    bot: Bot
    points: float | None = None
    score: int | None = None
    goes_on: bool = False


@dataclass
class Table:
    number: int
    seats: list[TableSeat]
    sets: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class RoundView:
    number: int
    shown: bool
    tables: list[Table]


@dataclass(frozen=True)
class Progress:
    round: int
    sets: int
    ended: int


def _entries(season: Season) -> dict[int, Entry]:
    return {each.bot_id: each for each in season.entries.select_related("bot__team", "version")}


def standings_rows(season: Season) -> list[Row]:
    entries = _entries(season)
    return [Row(entries[standing.bot], standing) for standing in standings_of(season)]


def entry_rows(visitor: Visitor, season: Season) -> list[EntryRow]:
    chosen = {}
    if season.status in Season.NOT_BEGUN and isinstance(visitor, User):
        chosen = checks.choices(season, None if visitor.is_staff else visitor.team_id)
    return [EntryRow(entry, chosen.get(bot)) for bot, entry in _entries(season).items()]


def _round_in_play(season: Season) -> Round | None:
    if season.status not in Season.UNDER_WAY:
        return None
    return season.season_rounds.filter(shown=False, private=False).first()


def progress(season: Season) -> Progress | None:
    """Of the round in play, unless that is private. Tie-breaks are left out."""
    in_play = _round_in_play(season)
    if in_play is None:
        return None
    counts = in_play.fixtures.filter(number__lte=season.sets_per_table).aggregate(
        sets=Count("pk"), ended=Count("pk", filter=Q(set__status=MatchSet.Status.FINISHED))
    )
    return Progress(in_play.number, **counts)


def round_views(season: Season) -> list[RoundView]:
    """The rounds that have been shown, then the tables of the one in play."""
    shown, in_play, entries = shown_rounds(season), _round_in_play(season), _entries(season)
    results = remembered(season, shown, _table_results)
    sets = defaultdict(list)
    fixtures = Fixture.objects.filter(round__season=season).exclude(set__visibility="hidden")
    for round_id, table, set_id in fixtures.values_list("round", "table", "set"):
        sets[round_id, table].append(set_id)

    def seats(of_round: Round, table: int) -> list[TableSeat]:
        if not of_round.shown:
            return [TableSeat(entries[bot].bot) for bot in of_round.tables[table]]
        return [TableSeat(entries[row[0]].bot, *row[1:]) for row in results[of_round.number, table]]

    return [
        RoundView(
            each.number,
            each.shown,
            [Table(n + 1, seats(each, n), sets[each.pk, n]) for n in range(len(each.tables))],
        )
        for each in [*shown, *filter(None, [in_play])]
    ]


def _table_results(
    season: league.Season,
) -> dict[tuple[int, int], list[tuple[int, float, int, bool]]]:
    """By round and table, best first: each bot, its points and score, and whether it goes on."""
    results = {}
    for number, played in enumerate(season.rounds, start=1):
        for table, bots in enumerate(played.tables):
            tally = tallies(season, played.sets[table])
            merits = {bot: tally[bot].merit for bot in bots}
            order, going_on = sorted(bots, key=merits.__getitem__, reverse=True), 0
            if season.format == "knockout":
                ranked = knockout.table_order(season, number, table)
                order = ranked + [bot for bot in order if bot not in ranked]
                going_on = min(knockout.GOING_ON if len(played.tables) > 1 else 1, len(ranked))
            results[number, table] = [
                (bot, tally[bot].points / UNIT, tally[bot].score, place < going_on)
                for place, bot in enumerate(order)
            ]
    return results
