"""Lists of matches, in a fixed number of queries and with no count of the whole table."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet, Subquery

from callbreak_arena.errors import InputError
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.matches import secrecy
from callbreak_platform.matches.models import Match, MatchSet, Seat
from callbreak_platform.matches.secrecy import Reader

OUTCOMES = {
    "finished": "Finished",
    "wins": "Wins",
    "losses": "Losses",
    "faults": "Faults",
}
_SEAT_OUTCOMES = {
    "wins": Q(counted_place=1),
    "losses": Q(counted_place__gt=1),
    "faults": ~Q(fault=""),
}
_IN_STANDINGS = Q(set__fixture__round__shown=True) & (
    Q(set__fixture__number__lte=F("set__fixture__round__season__sets_per_table"))
    | Q(set__fixture__round__season__tie_breaks="added")
)


@dataclass(frozen=True)
class MatchRow:
    """A match as one visitor may see it. Seats carry no results until those are out."""

    id: int
    number: int
    set: MatchSet
    status: str
    seats: list[Seat]


def find_matches(
    reader: Reader,
    *,
    bot: int | None = None,
    team: int | None = None,
    set: int | None = None,
    season: int | None = None,
    kind: str = "",
    outcome: str = "",
    before: int | None = None,
    in_standings: bool = False,
) -> QuerySet[Match]:
    """Newest first. Trials are listed only when asked for. An outcome is the bot's or team's."""
    if outcome in ("wins", "losses") and bot is None and team is None:
        raise InputError(f"Name a bot or a team, to see its {outcome}.")
    matches = secrecy.matches_for(reader).filter(_IN_STANDINGS if in_standings else Q())
    exact = {"set": set, "set__fixture__round__season": season, "pk__lt": before}
    matches = matches.filter(**{key: value for key, value in exact.items() if value is not None})
    if kind:
        matches = matches.filter(set__kind=kind)
    elif set is None:
        matches = matches.exclude(set__kind=MatchSet.Kind.TRIAL)
    if outcome:
        matches = matches.filter(secrecy.shown_to(reader, "set__"))

    seats = _SEAT_OUTCOMES.get(outcome, Q())
    if bot is not None:
        seats &= Q(bot=bot)
    if team is not None:
        seats &= Q(bot__team=team)
    if seats:
        matches = matches.filter(Exists(Seat.objects.filter(seats, match=OuterRef("pk"))))
    return with_seats(matches.order_by("-pk"))


def with_seats(matches: QuerySet[Match]) -> QuerySet[Match]:
    seats = Seat.objects.select_related("bot", "version").defer("version__message")
    return matches.prefetch_related(Prefetch("seats", seats))


def rows_for(reader: Reader, matches: Iterable[Match]) -> list[MatchRow]:
    return [_row(reader, match) for match in matches]


def _row(reader: Reader, match: Match) -> MatchRow:
    status = secrecy.status_for(reader, match.set)
    seats = list(match.seats.all())
    if status != MatchSet.Status.FINISHED:
        seats = [Seat(number=seat.number, bot=seat.bot, version=seat.version) for seat in seats]
    return MatchRow(match.pk, match.number, match.set, status, seats)


def finished_sets_of(bot: Bot, reader: Reader) -> QuerySet[MatchSet]:
    sets = MatchSet.objects.filter(secrecy.shown_to(reader), entrants__bot=bot)
    return sets.exclude(kind=MatchSet.Kind.TRIAL).order_by("pk")


def versions_with_trials(bot: Bot) -> QuerySet[Version]:
    """Each version with `trial`, the id of its first trial match, and that match's status."""
    trials = Match.objects.filter(
        # Only trials have it. Asked by kind, SQLite would go through every team's trials.
        set__visibility=MatchSet.Visibility.TEAM,
        set__entrants__version=OuterRef("pk"),
        set__entrants__position=0,
    ).order_by("pk")
    return bot.versions.annotate(
        trial=Subquery(trials.values("pk")[:1]),
        trial_status=Subquery(trials.values(status=F("set__status"))[:1]),
    )
