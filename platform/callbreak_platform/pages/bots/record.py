"""What a bot's page says of its play on the ladder."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from django.db.models import F, Sum

from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder, Standing
from callbreak_platform.ladder.queries import places, standings_of
from callbreak_platform.matches.models import Entrant, Seat
from callbreak_platform.pages.ladder.chart import Chart, rating_chart

# The figures are over this many of a version's latest rated sets, so that they cost the same
# however long it has played.
RECENT_SETS = 100
MAX_RIVALS = 20


@dataclass
class Rival:
    """Head to head, in sets: who had the higher counted total on the same cards."""

    id: int
    name: str
    won: int = 0
    tied: int = 0
    lost: int = 0
    margin: int = 0

    @property
    def sets(self) -> int:
        return self.won + self.tied + self.lost

    @property
    def mean_margin(self) -> int:
        """In tenths a match."""
        return round(self.margin / (4 * self.sets))


@dataclass(frozen=True)
class BotRecord:
    standing: Standing
    rank: int | None
    chart: Chart
    sets: int
    calls: int
    calls_made: int
    faults: dict[str, int]
    rivals: list[Rival]


def bot_record(bot: Bot, ladder: Ladder) -> BotRecord | None:
    """Of its newest version that has played a rated set. None until one has."""
    standings = standings_of(ladder, bot=bot)
    if not standings:
        return None
    own = standings[-1].version.entrants.filter(
        set__on_ladder__ladder=ladder, set__rated=True, counted_total__isnull=False
    )
    recent = list(own.order_by("-set").values_list("set", flat=True)[:RECENT_SETS])
    calls = bot.entrants.filter(set__in=recent).aggregate(
        calls=Sum("calls", default=0), calls_made=Sum("calls_made", default=0)
    )
    # With the bot in the query, SQLite would read all of its seats and not just these sets'.
    seats = Seat.objects.filter(match__set__in=recent).values_list("bot", "fault")
    faults = Counter(fault for holder, fault in seats if fault and holder == bot.pk)
    return BotRecord(
        standing=standings[-1],
        rank=next((place.rank for place in places(ladder, bot=bot.pk)), None),
        chart=rating_chart(bot, ladder, sum(standing.sets for standing in standings)),
        sets=len(recent),
        faults=dict(sorted(faults.items())),
        rivals=_rivals(bot, recent),
        **calls,
    )


def _rivals(bot: Bot, sets: list[int]) -> list[Rival]:
    entrants = Entrant.objects.filter(set__in=sets).order_by("set")
    rows = entrants.values("set", "bot", name=F("bot__name"), total=F("counted_total"))
    rivals: dict[int, Rival] = {}
    for _, group in groupby(rows, key=lambda row: row["set"]):
        table = {row["bot"]: row for row in group}
        own_total = table.pop(bot.pk)["total"]
        for other, row in table.items():
            rival = rivals.setdefault(other, Rival(other, row["name"]))
            rival.won += own_total > row["total"]
            rival.tied += own_total == row["total"]
            rival.lost += own_total < row["total"]
            rival.margin += own_total - row["total"]
    return sorted(rivals.values(), key=lambda rival: (-rival.sets, rival.name))[:MAX_RIVALS]
