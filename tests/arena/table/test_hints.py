from callbreak_arena.table import hints
from tests.arena.table.tables import game_after


def test_a_hint_names_the_move_with_the_highest_number(monkeypatch):
    monkeypatch.setattr(hints, "TRICKS_PLAYED", 1)
    for turns in range(12):
        given = hints.hint(game_after(turns))
        assert given["margins"][str(given["best"])] == max(given["margins"].values())
        assert given["values"].keys() == given["margins"].keys()
