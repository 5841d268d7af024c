"""The games that a process keeps between requests."""

from callbreak_arena.table.steps import house_step
from callbreak_platform.tables.models import Table
from tests.platform.tables.seats import sit


def test_a_move_that_was_not_stored_does_not_stay_in_the_kept_game(visitor):
    seat = sit(visitor)
    before, live = seat.state(), seat.live()
    live.take(house_step(live.game, "steady"))
    assert seat.state() == before


def test_the_stored_moves_win_over_a_kept_game_that_has_others(visitor):
    seat = sit(visitor)
    before, steps = seat.state(), Table.objects.get().steps
    seat.move()
    assert seat.state()["turn"] > before["turn"]
    Table.objects.update(steps=steps)  # As when a backup is restored.
    assert seat.state()["view"] == before["view"]
