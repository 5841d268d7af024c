"""The handler of a review's job."""

from collections.abc import Iterator

import msgspec

from callbreak_arena.review.verdicts import Verdict
from callbreak_arena.table.hints import own_verdicts
from callbreak_platform.jobs.queue import finishing
from callbreak_platform.jobs.slots import Slot
from callbreak_platform.matches.results import replay_of
from callbreak_platform.reviews.models import Review
from callbreak_platform.tables.live import load
from callbreak_platform.work.playing import PlayerOf


def make_review(slot: Slot, player_of: PlayerOf) -> None:
    slot.wait_for(slot.job.teams[0])
    row, found = Review.objects.filter(job=slot.job), []
    # There is none if its match has been deleted meanwhile.
    if review := row.first():
        for verdict in _verdicts(review):
            slot.stop_if_told()
            found.append(verdict)
    with finishing(slot.job):
        row.update(job=None, stored_verdicts=msgspec.to_builtins(found))


def _verdicts(review: Review) -> Iterator[Verdict]:
    # Imported late, so that only a process that reviews loads numpy.
    from callbreak_arena.review.judging import verdicts

    if review.match:
        return verdicts(replay_of(review.match), review.seat)
    live = load(review.table_id or 0)
    return own_verdicts(live.replay(), live.steps, review.seat)
