"""A table with its match rebuilt, and the one way in which any process changes it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import msgspec
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from callbreak_arena.game import Game
from callbreak_arena.house import PREFIX
from callbreak_arena.protocol.replay import Replay
from callbreak_arena.table.steps import Step, house_step, stand_in_step, table_replay, take
from callbreak_platform import changes
from callbreak_platform.names import storable
from callbreak_platform.tables import limits
from callbreak_platform.tables.games import rebuilt
from callbreak_platform.tables.models import Sitter, Table

Kind, Status = Sitter.Kind, Table.Status

# It includes up to 6 s in which a browser shows the cards before this turn.
TURN = timedelta(seconds=40)
WAIT_FOR_WORKER = timedelta(seconds=60)
# The others take microseconds, so they move in whichever process made the move before theirs.
SLOW_HOUSE_BOTS = (PREFIX + "search", PREFIX + "master")
# Workers listen for this topic.
WORK_TOPIC = "table-work"

_CHANGING = (
    "status", "steps", "revision", "next_table_id",
    "waits_for_worker", "due_at", "changed_at", "programs",
)  # fmt: skip
# Every request reads these, so the query is built once. Sorting in SQL would take longer to write.
_SEATS = Sitter.objects.select_related("table", "bot").annotate(now=Now()).order_by()


@dataclass
class LiveTable:
    table: Table
    sitters: list[Sitter]
    steps: list[Step]
    game: Game
    # By the database's clock, so that machines need not agree.
    now: datetime
    changed_sitters: set[int] = field(default_factory=set)

    @property
    def turn(self) -> int:
        return len(self.game.moves)

    @property
    def mover(self) -> Sitter:
        return self.sitters[self.game.turn]

    @property
    def people(self) -> list[Sitter]:
        """Those who have not left."""
        people = [each for each in self.sitters if each.kind == Kind.PERSON]
        return [each for each in people if each.absence != Sitter.Absence.GONE]

    def has_stand_in(self, sitter: Sitter) -> bool:
        return bool(sitter.absence) or any(each.seat == sitter.seat for each in self.game.faults)

    def programs(self) -> list[Sitter]:
        """The uploaded bots that still play."""
        programs = [each for each in self.sitters if each.kind == Kind.PROGRAM]
        return [each for each in programs if not self.has_stand_in(each)]

    def take(self, step: Step) -> None:
        if step.fault:
            fault = msgspec.structs.replace(step.fault, message=storable(step.fault.message))
            step = msgspec.structs.replace(step, fault=fault)
        take(self.game, step)
        self.steps.append(step)

    def set_sitter(self, sitter: Sitter, **values: object) -> None:
        for name, value in values.items():
            setattr(sitter, name, value)
        self.changed_sitters.add(sitter.seat)

    def replay(self) -> Replay:
        replay = table_replay(self.game, self.steps, [each.shown_name for each in self.sitters])
        for record, sitter in zip(replay.seats, self.sitters, strict=True):
            record.bot, record.version = sitter.bot_id, sitter.version_id
        replay.rated = False
        return replay


def load(table_id: int) -> LiveTable:
    """One query, so the table and its seats are of one moment. Raises Table.DoesNotExist."""
    sitters = sorted(_SEATS.filter(table=table_id), key=lambda sitter: sitter.seat)
    if not sitters:
        raise Table.DoesNotExist
    table = sitters[0].table
    steps, game = rebuilt(table)
    return LiveTable(table, [*sitters], steps, game, sitters[0].now)


def change(
    table_id: int,
    act: Callable[[LiveTable], object],
    loaded: LiveTable | None = None,
    *,
    wakes: bool = True,
) -> LiveTable:
    """Does `act`, plays on until somebody must be waited for, and stores it all at once.

    No lock is held meanwhile. If another change got in first, `act` is done again on top of it.
    The first try uses up `loaded`, if the caller has just read the table.
    An idle table needs room to come back into play. Without `wakes` it stays idle.
    """
    while True:
        live, loaded = loaded or load(table_id), None
        before = _state(live)
        turn, was_waiting = live.turn, live.table.status == Status.WAITING
        # With a clock running it is the site that has been away, not the people.
        was_idle = live.table.due_at is None and live.now - live.table.changed_at >= limits.IDLE
        act(live)
        if _state(live) == before and not live.changed_sitters:
            return live
        _play_on(live)
        _set_clock(live, restart=live.turn != turn)
        is_idle = was_idle and live.table.is_live
        if wakes or not is_idle:
            live.table.changed_at = live.now
        if _wake(live) if is_idle and wakes else _store(live):
            if was_waiting:  # The table before it says whether a friend is waiting here.
                touch(Table.objects.filter(next_table=table_id))
            return live


def touch(tables: QuerySet[Table], **values: object) -> None:
    """For a change that is no move. It tells the browsers, and keeps no table from being idle."""
    if keys := list(tables.values_list("link_key", flat=True)):
        tables.update(revision=F("revision") + 1, **values)
    for key in keys:
        changes.publish(f"table/{key}")


def _state(live: LiveTable) -> tuple[object, ...]:
    return live.turn, live.table.status, live.table.next_table_id


def _play_on(live: LiveTable) -> None:
    table, game = live.table, live.game
    if table.is_live and not live.people:
        table.status = Status.ABANDONED
    if table.status == Status.WAITING and all(each.kind != Kind.OPEN for each in live.sitters):
        table.status = Status.PLAYING
    while table.status == Status.PLAYING and (step := _quick_step(live)):
        live.take(step)
    if table.status == Status.PLAYING and game.over:
        table.status = Status.FINISHED
        counted = game.record().counted_totals()
        for sitter, total, place in zip(live.sitters, counted, game.places, strict=True):
            live.set_sitter(sitter, total=total, place=place)


def _quick_step(live: LiveTable) -> Step | None:
    """None if the table must wait, as it does for as long as all its people are away."""
    mover = live.mover
    if live.game.over or all(person.absence for person in live.people):
        return None
    if live.has_stand_in(mover):
        return stand_in_step(live.game)
    if mover.kind == Kind.HOUSE and mover.name not in SLOW_HOUSE_BOTS:
        return house_step(live.game, mover.name)
    return None


def _set_clock(live: LiveTable, *, restart: bool) -> None:
    table, mover = live.table, live.mover
    waits = table.status == Status.PLAYING and not live.has_stand_in(mover)
    is_slow = mover.kind == Kind.PROGRAM or mover.name in SLOW_HOUSE_BOTS
    table.waits_for_worker = waits and is_slow
    others = [person for person in live.people if person != mover and not person.absence]
    if not (table.waits_for_worker or (waits and mover.kind == Kind.PERSON and others)):
        table.due_at = None
    elif restart or table.due_at is None:
        table.due_at = live.now + (WAIT_FOR_WORKER if table.waits_for_worker else TURN)


@transaction.atomic
def _wake(live: LiveTable) -> bool:
    limits.require_room(live.table)
    return _store(live)


def _store(live: LiveTable) -> bool:
    table = live.table
    unchanged = Table.objects.filter(pk=table.pk, revision=table.revision)
    table.steps, table.programs = msgspec.to_builtins(live.steps), len(live.programs())
    table.revision += 1
    values = {name: getattr(table, name) for name in _CHANGING}
    # Most changes are one statement. SQLite has one writer, so that is best done with no BEGIN.
    if not live.changed_sitters:
        stored = unchanged.update(**values)
    else:
        with transaction.atomic():
            if stored := unchanged.update(**values):
                for seat in live.changed_sitters:
                    live.sitters[seat].save()
    if stored:
        changes.publish(f"table/{table.link_key}")
        if table.waits_for_worker or (table.worker and live.changed_sitters):
            changes.publish(WORK_TOPIC)
    return bool(stored)
