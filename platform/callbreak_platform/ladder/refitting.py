"""Ratings of a system in which each set moves them all, so that they come from all sets at once.

Taking in a result only gives it its turn. The scheduler then brings the standings up to date.
"""

import functools
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from django.db import transaction
from django.db.models import Max

from callbreak_arena.ladder.estimate import Estimate
from callbreak_arena.ladder.history import SetPart, SetResult
from callbreak_arena.ladder.matchmaking import NEIGHBOURS
from callbreak_arena.ladder.systems import SYSTEMS, ZERO_BOT, Tally
from callbreak_platform.bots.models import Bot
from callbreak_platform.ladder.models import Ladder, PastRating, Standing
from callbreak_platform.ladder.queries import rated_entrants

# After an update that took a second of processor time, the next waits this many. It is the
# scheduler's own tick that spaces out the quick ones.
PAUSE_PER_SECOND = 4
# Twice what matchmaking asks for, since some of the bots below may be retired.
KEPT_GAPS = 2 * NEIGHBOURS


@dataclass
class _Sets:
    """A ladder's results so far, kept between updates so that each reads only the new ones."""

    tally: Tally[int]
    read: int = 0
    not_before: float = 0
    bot_of: dict[int, int] = field(default_factory=dict)
    played: Counter[int] = field(default_factory=Counter)
    faulted: Counter[int] = field(default_factory=Counter)

    def read_on(self, ladder: Ladder) -> None:
        rows = rated_entrants(ladder, self.read, ladder.counted).values_list(
            "set", "bot", "version", "version__previous", "counted_total", "faults"
        )
        for _, table in groupby(rows.iterator(), key=itemgetter(0)):
            parts = []
            for _, bot, version, previous, total, faults in table:
                parts.append(SetPart(version, previous, total or 0, faults > 0))
                self.bot_of[version] = bot
                self.played[version] += 1
                self.faulted[version] += faults > 0
            self.tally.add(SetResult(tuple(parts)))
        self.read = ladder.counted


@functools.lru_cache(maxsize=2)
def _sets_of(ladder_id: int, created_at: datetime, voidings: int, system: str) -> _Sets:
    """After a voiding the arguments differ, and the sets are read again."""
    return _Sets(SYSTEMS[system].tally())


def refit(ladder: Ladder) -> None:
    """Call it from one thread. The ladder is locked only while the new standings are written."""
    sets = _sets_of(ladder.pk, ladder.created_at, ladder.voidings, ladder.system)
    if time.monotonic() < sets.not_before or sets.read > ladder.counted:
        return
    try:
        sets.read_on(ladder)
    except BaseException:
        _sets_of.cache_clear()  # Or the sets that it did read would count twice.
        raise
    began = time.thread_time()
    newest = {bot: version for version, bot in sorted(sets.bot_of.items())}
    zero = newest.get(Bot.objects.get(key=ZERO_BOT).pk)
    ratings = sets.tally.ratings(list(newest.values()), zero)
    _store(ladder, sets, dict(sorted(ratings.items(), key=lambda pair: -pair[1].shown)))
    sets.not_before = time.monotonic() + PAUSE_PER_SECOND * (time.thread_time() - began) - 1


def _store(ladder: Ladder, sets: _Sets, ranked: dict[int, Estimate]) -> None:
    """An older version's standing stays as it was when a newer one took its place."""
    standings = list(_standings(ladder, sets, ranked))
    stored = Standing.objects.filter(ladder=ladder)
    with transaction.atomic():
        latest = Ladder.objects.select_for_update(no_key=True).get(pk=ladder.pk)
        if latest.voidings != ladder.voidings or latest.fitted > ladder.counted:
            return  # Something was voided meanwhile, or another scheduler has got further.
        before = dict(stored.filter(newest=True).values_list("version", "sets"))
        stored.filter(version__in=before.keys() - ranked.keys()).update(newest=False)
        if latest.voidings > latest.voidings_rebuilt:
            unplayed = set(stored.values_list("version", flat=True)) - sets.played.keys()
            stored.filter(version__in=unplayed).delete()
            before = _cut_history(ladder, sets)
        Standing.objects.bulk_create(
            standings,
            update_conflicts=True,
            unique_fields=["ladder", "version"],
            update_fields=["mu", "sigma", "sets", "faulted_sets", "newest", "gap_errors"],
        )
        PastRating.objects.bulk_create(_history(standings, before), batch_size=2000)
        Ladder.objects.filter(pk=ladder.pk).update(
            fitted=ladder.counted, voidings_rebuilt=ladder.voidings
        )


def _standings(ladder: Ladder, sets: _Sets, ranked: dict[int, Estimate]) -> Iterator[Standing]:
    versions, gap_error = list(ranked), ladder.rating_system.gap_error
    for rank, (version, rating) in enumerate(ranked.items(), start=1):
        below = versions[rank : rank + KEPT_GAPS]
        yield Standing(
            ladder_id=ladder.pk,
            bot_id=sets.bot_of[version],
            version_id=version,
            mu=rating.mu,
            sigma=rating.sigma,
            sets=sets.played[version],
            faulted_sets=sets.faulted[version],
            gap_errors=[[each, gap_error(rating, ranked[each])] for each in below if gap_error],
        )


def _history(standings: list[Standing], before: dict[int, int]) -> Iterator[PastRating]:
    """A row for each new set, with the rating that the leaderboard first showed after it."""
    for each in standings:
        ids = {"ladder_id": each.ladder_id, "bot_id": each.bot_id, "version_id": each.version_id}
        for number in range(before.get(each.version_id, 0), each.sets):
            yield PastRating(**ids, mu=each.mu, sigma=each.sigma, sets=number + 1)


def _cut_history(ladder: Ladder, sets: _Sets) -> dict[int, int]:
    """Shortens the histories of versions that have lost sets. Gives the length of each."""
    history, kept = PastRating.objects.filter(ladder=ladder), {}
    for bot, version, last in history.values_list("bot", "version").annotate(last=Max("sets")):
        kept[version] = last
        if last > sets.played[version]:
            kept[version] = max(sets.played[version] - 1, 0)
            history.filter(bot=bot, version=version, sets__gt=kept[version]).delete()
    return kept
