"""Lists of matches, in a fixed number of queries and with no count of the whole table."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, F, OuterRef, Prefetch, Q, QuerySet, Subquery

from callbreak_platform.accounts.models import Visitor
from callbreak_platform.bots.models import Bot, Version
from callbreak_platform.matches import secrecy
from callbreak_platform.matches.models import Match, MatchSet, Seat

OUTCOMES = {
    "finished": "Finished",
    "wins": "Wins",
    "losses": "Losses",
    "faults": "Faults",
}
_SEAT_OUTCOMES = {"wins": Q(place=1), "losses": Q(place__gt=1), "faults": ~Q(fault="")}


@dataclass(frozen=True)
class MatchRow:
    """A match as one visitor may see it. Seats carry no results until those are out."""

    id: int
    number: int
    set: MatchSet
    status: str
    seats: list[Seat]


def find_matches(
    visitor: Visitor,
    *,
    bot: int | None = None,
    team: int | None = None,
    set: int | None = None,
    season: int | None = None,
    kind: str = "",
    outcome: str = "",
    before: int | None = None,
) -> QuerySet[Match]:
    """Newest first. Trials are listed only when asked for. An outcome is the bot's or team's."""
    matches = secrecy.matches_for(visitor)
    if set is not None:
        matches = matches.filter(set=set)
    if season is not None:
        matches = matches.filter(set__fixture__round__season=season)
    if kind:
        matches = matches.filter(set__kind=kind)
    elif set is None:
        matches = matches.exclude(set__kind=MatchSet.Kind.TRIAL)
    if outcome:
        matches = matches.filter(secrecy.shown_to(visitor, "set__"))

    seats = _SEAT_OUTCOMES.get(outcome, Q())
    if bot is not None:
        seats &= Q(bot=bot)
    if team is not None:
        seats &= Q(bot__team=team)
    if seats:
        matches = matches.filter(Exists(Seat.objects.filter(seats, match=OuterRef("pk"))))
    if before is not None:
        matches = matches.filter(pk__lt=before)
    return with_seats(matches.order_by("-pk"))


def with_seats(matches: QuerySet[Match]) -> QuerySet[Match]:
    seats = Seat.objects.select_related("bot", "version").defer("version__message")
    return matches.prefetch_related(Prefetch("seats", seats))


def rows_for(visitor: Visitor, matches: Iterable[Match]) -> list[MatchRow]:
    return [_row(visitor, match) for match in matches]


def _row(visitor: Visitor, match: Match) -> MatchRow:
    status = secrecy.status_for(visitor, match.set)
    seats = list(match.seats.all())
    if status != MatchSet.Status.FINISHED:
        seats = [Seat(number=seat.number, bot=seat.bot, version=seat.version) for seat in seats]
    return MatchRow(match.pk, match.number, match.set, status, seats)


def finished_sets_of(bot: Bot, visitor: Visitor) -> QuerySet[MatchSet]:
    sets = MatchSet.objects.filter(secrecy.shown_to(visitor), entrants__bot=bot)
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
