"""A hint for a person who plays alone. It is too short to be worth a job."""

import threading
from typing import Any

from callbreak_arena.errors import InputError
from callbreak_arena.table.hints import hint
from callbreak_platform.budget.errors import FullError, TooManyError
from callbreak_platform.reviews.models import Hint
from callbreak_platform.tables.actions import WrongTurnError
from callbreak_platform.tables.live import LiveTable
from callbreak_platform.tables.models import Sitter, Table

HINTS_A_MATCH = 20

# A web process gives hints one thread at most, and no other thread waits for it.
_working = threading.Lock()


def offers_hints(live: LiveTable) -> bool:
    """Not if another person ever sat there, even one who has left."""
    alone = sum(each.kind == Sitter.Kind.PERSON for each in live.sitters) == 1
    return alone and live.table.status == Table.Status.PLAYING


def hint_for(live: LiveTable, sitter: Sitter) -> dict[str, Any]:
    if not offers_hints(live):
        raise InputError("Hints are for a match that you are playing alone against bots.")
    if live.mover != sitter:
        raise WrongTurnError("It is not your turn.")
    given = dict(Hint.objects.filter(table=live.table).values_list("turn", "answer"))
    if live.turn not in given:
        if len(given) >= HINTS_A_MATCH:
            raise TooManyError(f"You have had the {HINTS_A_MATCH} hints of this match.")
        given[live.turn] = answer = _work_out(live)
        Table.objects.filter(pk=live.table.pk).update(had_hint=True)
        row = Hint(table=live.table, turn=live.turn, answer=answer)
        Hint.objects.bulk_create([row], ignore_conflicts=True)
    return {**given[live.turn], "left": HINTS_A_MATCH - len(given)}


def _work_out(live: LiveTable) -> dict[str, Any]:
    if not _working.acquire(blocking=False):
        raise FullError("The site is busy with another hint. Ask again in a moment.")
    try:
        return hint(live.game)
    finally:
        _working.release()
