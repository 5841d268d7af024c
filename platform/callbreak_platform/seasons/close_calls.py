"""Says so wherever a title or a place did not go by points: in the log, and in words for pages."""

from collections.abc import Iterable

from callbreak_arena.league import close_calls
from callbreak_arena.league.close_calls import CloseCall
from callbreak_platform.bots.models import Bot
from callbreak_platform.seasons.locking import log
from callbreak_platform.seasons.log_sentences import SENTENCES
from callbreak_platform.seasons.models import Round, Season
from callbreak_platform.seasons.results import cached, shown_rounds, standings_of, values_up_to


def for_title(season: Season) -> CloseCall | None:
    """Of a finished season. A whole's title is won in its knockout, or in its top division."""
    if season.split:
        part = season.parts().last() if season.groups else season.parts().first()
        return for_title(part) if part else None
    if not season.has_champion:
        return None
    return cached(season, shown_rounds(season), close_calls.for_title)


def for_going_on(played: Round, tables: Iterable[int]) -> list[CloseCall]:
    """At these tables of a knockout's round, before its final."""
    if not played.season.pairing.eliminates or len(played.tables) == 1:
        return []
    values = values_up_to(played)
    calls = (close_calls.for_going_on(values, played.number, table) for table in tables)
    return list(filter(None, calls))


def between(season: Season, bot: int, other: int) -> list[CloseCall]:
    """For two bots, one after the other in the order in which a season finished."""
    rows = {row.bot: row for row in standings_of(season)}
    if rows[bot].rank == rows[other].rank:
        return [CloseCall("lot", bot, other)]
    ranked_otherwise = season.split or season.pairing.eliminates or season.ranks_by_margin
    if ranked_otherwise or (season.decider and rows[bot].rank == 1):
        return []  # Their figures are not what ranks them, and that season's own pages say what is.
    return list(filter(None, [close_calls.in_standings(rows[bot], rows[other])]))


def log_places(season: Season, calls: list[CloseCall]) -> None:
    for call in calls:
        log(season, None, f"place_by_{call.ground}", "", **_bots(call))


def log_title(season: Season) -> None:
    if call := for_title(season):
        log(season, None, f"title_by_{call.ground}", "", **_bots(call))


def place_in_words(call: CloseCall) -> str:
    return str(SENTENCES[f"place_by_{call.ground}"] % _bots(call))


def title_in_words(season: Season) -> str:
    call = for_title(season) if season.status == Season.Status.FINISHED else None
    return SENTENCES[f"title_by_{call.ground}"] % _bots(call) if call else ""


def _bots(call: CloseCall) -> dict[str, Bot]:
    bots = Bot.objects.in_bulk([call.bot, call.other])
    return {"bot": bots[call.bot], "other": bots[call.other]}
