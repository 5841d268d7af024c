"""Each round has one baseline, and each entry plays alone against three copies of it.

Every entry gets the same deals and the same seats. So nothing in its results depends on the other
entries, or on an id.
"""

from collections import defaultdict
from statistics import fmean

from msgspec import Struct

from callbreak_arena.league.intervals import half_interval
from callbreak_arena.league.season import Result, Season, SetResults, Table

COPIES = 3


class Margin(Struct, frozen=True):
    """By how many points a match an entry outscored one baseline, with the 95% interval."""

    baseline: int
    margin: float
    low: float
    high: float
    # Whether the whole interval is above 0.
    beaten: bool


def next_tables(season: Season) -> list[Table]:
    more_rounds = len(season.rounds) < season.planned_rounds
    return [[entry.bot] for entry in season.still_in()] if more_rounds else []


def seats(season: Season, round_number: int, bots: Table) -> list[int]:
    """For a set's first match. The baseline also takes the seat of an entry that has left."""
    return (bots + [season.baselines[round_number - 1]] * 4)[:4]


def margins(season: Season) -> defaultdict[int, list[Margin]]:
    """By entry. There are none in a season with no baselines."""
    found = defaultdict(list)
    for baseline, played in zip(season.baselines, season.rounds, strict=False):
        for (bot,), sets in zip(played.tables, played.sets, strict=True):
            own = [each for each in sets if any(result.bot == bot for result in each[0])]
            if own:
                found[bot].append(_margin(season, bot, baseline, own))
    return found


def mean_margin(over: list[Margin]) -> float | None:
    return round(fmean(each.margin for each in over), 2) + 0 if over else None


def ranks_by_margin(season: Season) -> bool:
    return bool(season.baselines) and season.gauntlet_ranking == "margin"


def total_leads(season: Season) -> dict[int, tuple[int]]:
    """What ranks entries before points do. All play as many matches, so a sum ranks like a mean."""
    if not ranks_by_margin(season):
        return {}
    leads = dict.fromkeys(season.entry, 0)
    for matches in season.all_sets():
        for match in matches:
            for bot in {result.bot for result in match if result.bot in leads}:
                leads[bot] += _lead(bot, match)
    return {bot: (lead,) for bot, lead in leads.items()}


def _lead(bot: int, match: list[Result]) -> int:
    """In thirtieths of a point, so that a copy of the baseline comes to exactly 0."""
    return sum(each.counted_total * (COPIES if each.bot == bot else -1) for each in match)


def _margin(season: Season, bot: int, baseline: int, sets: list[SetResults]) -> Margin:
    leads = [[_lead(bot, match) for match in matches] for matches in sets]
    mean, half = fmean(map(fmean, leads)), half_interval(leads)
    margin, low, high = (round(x / (10 * COPIES), 2) + 0 for x in (mean, mean - half, mean + half))
    beaten = low > 0 and season.entry[bot].state != "disqualified"
    return Margin(baseline, margin, low, high, beaten)
