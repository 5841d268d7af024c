"""What people do at a table."""

from callbreak_arena.errors import InputError
from callbreak_arena.house import PREFIX
from callbreak_arena.rules import IllegalMoveError
from callbreak_arena.table.steps import person_step
from callbreak_platform.accounts.models import SiteSettings
from callbreak_platform.tables.invitations import invited_table
from callbreak_platform.tables.limits import require_play_on
from callbreak_platform.tables.live import LiveTable, change
from callbreak_platform.tables.models import Sitter, Table
from callbreak_platform.tables.opening import house, person
from callbreak_platform.tables.players import Player

Kind, Absence, Status = Sitter.Kind, Sitter.Absence, Table.Status
FILLER = PREFIX + "steady"


class WrongTurnError(InputError):
    """The move is not for the turn that the table is at."""


def join(player: Player, code: str, name: str, table_id: int | None = None) -> Sitter:
    """Someone who has a seat there already gets that one."""
    require_play_on(SiteSettings.current())
    if player.user is None and not name.strip():
        raise InputError("Give a name, so that the others know who you are.")
    fields = person(player, name)
    table = invited_table(player, code, table_id)

    def is_own(sitter: Sitter) -> bool:
        same_user = player.user is not None and sitter.user_id == player.user.pk
        same_guest = bool(sitter.guest) and sitter.guest == player.guest_hash
        return same_user or same_guest or sitter.key == fields["key"]

    def sit(live: LiveTable) -> None:
        if any(map(is_own, live.sitters)):
            return
        free = [each for each in live.sitters if each.kind == Kind.OPEN]
        if live.table.status != Status.WAITING or not free:
            raise InputError("Somebody else has just taken the last seat.")
        live.set_sitter(free[0], **fields)

    return next(filter(is_own, change(table.pk, sit).sitters))


def start(sitter: Sitter) -> LiveTable:
    """House bots take the seats that are still open."""
    if not sitter.opened_it:
        raise InputError("Only the person who opened the table can start its match.")

    def fill(live: LiveTable) -> None:
        for each in live.sitters:
            if each.kind == Kind.OPEN and live.table.is_live:
                live.set_sitter(each, **house(FILLER))

    return change(sitter.table_id, fill)


def make_move(
    loaded: LiveTable, sitter: Sitter, turn: int, call: object = None, card: object = None
) -> LiveTable:
    def step(live: LiveTable) -> None:
        if live.table.status != Status.PLAYING:
            raise WrongTurnError(f"This table is {live.table.status}, so nobody can move.")
        if turn != live.turn:
            raise WrongTurnError(f"That move is for turn {turn}, but it is turn {live.turn}.")
        if live.mover != sitter or live.mover.absence:
            raise WrongTurnError("It is not your turn.")
        try:
            live.take(person_step(live.game, call, card))
        except IllegalMoveError as error:
            raise InputError(str(error)) from None

    try:
        return change(sitter.table_id, step, loaded)
    except WrongTurnError:
        if sitter.absence == Absence.AWAY:
            come_back(sitter)  # Too late for that turn, but they are here.
        raise


def come_back(sitter: Sitter) -> LiveTable:
    def sit(live: LiveTable) -> None:
        own = live.sitters[sitter.seat]
        if live.table.is_live and own.absence == Absence.AWAY:
            live.set_sitter(own, absence="")

    return change(sitter.table_id, sit)


def leave(sitter: Sitter) -> LiveTable:
    """For good. The stand-in plays on for the others, and a table with no people is abandoned."""

    def get_up(live: LiveTable) -> None:
        own = live.sitters[sitter.seat]
        if own.key != sitter.key:
            return
        if live.table.status == Status.PLAYING:
            live.set_sitter(own, absence=Absence.GONE)
        elif live.table.status == Status.WAITING and own.opened_it:
            live.table.status = Status.ABANDONED
        elif live.table.status == Status.WAITING:
            live.set_sitter(own, kind=Kind.OPEN, name="", key="", user=None, guest="")

    return change(sitter.table_id, get_up)
