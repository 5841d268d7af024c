"""Who may see which sets, and when. Every page and endpoint asks here."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from callbreak_platform.accounts.models import User, Visitor, is_insider
from callbreak_platform.jobs.models import Job
from callbreak_platform.matches.models import Entrant, Match, MatchSet

Status, Visibility = Job.Status, MatchSet.Visibility


class Projected(NamedTuple):
    """Someone whose screen others may see. Even an organiser is then shown no held-back result."""

    visitor: Visitor


Reader = Visitor | Projected


def _sees_held_back(reader: Reader) -> bool:
    return not isinstance(reader, Projected) and reader.is_staff


def listed_for(reader: Reader, path: str = "") -> Q:
    """The sets that exist as far as the reader knows. `path` leads from the rows to their set."""
    if _sees_held_back(reader):
        return Q()
    visitor = reader.visitor if isinstance(reader, Projected) else reader
    listed = Q(**{f"{path}visibility__in": [Visibility.PUBLIC, Visibility.SEALED]})
    if not isinstance(visitor, User):
        return listed
    trials = Q(**{f"{path}visibility": Visibility.TEAM})
    own = Entrant.objects.filter(set=OuterRef(f"{path}pk"), position=0, bot__team=visitor.team_id)
    return listed | (trials if visitor.is_staff else trials & Q(Exists(own)))


def shown_to(reader: Reader, path: str = "") -> Q:
    """The sets whose results the reader may have."""
    finished = listed_for(reader, path) & Q(**{f"{path}job": None})
    sealed = Q(**{f"{path}visibility": Visibility.SEALED})
    return finished if _sees_held_back(reader) else finished & ~sealed


def status_for(reader: Reader, match_set: MatchSet) -> str:
    """A set reads as running until its results may be had."""
    held_back = match_set.is_held_back and not _sees_held_back(reader)
    return Status.RUNNING if held_back and match_set.status == Status.FINISHED else match_set.status


def sets_for(reader: Reader) -> QuerySet[MatchSet]:
    return MatchSet.objects.filter(listed_for(reader)).select_related("job")


def matches_for(reader: Reader) -> QuerySet[Match]:
    return Match.objects.filter(listed_for(reader, "set__")).select_related("set__job")


def own_seats(visitor: Visitor, match: Match) -> list[int]:
    """The seats whose logs the visitor may read."""
    teams = match.seats.values_list("number", "bot__team")
    return [seat for seat, team in teams if is_insider(visitor, team)]
