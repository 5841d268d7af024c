from callbreak_arena.review import judging
from callbreak_arena.table.hints import hint
from tests.arena.table.tables import game_after


def test_a_hint_names_the_move_with_the_highest_number(monkeypatch):
    monkeypatch.setattr(judging, "GUESSES", 20)  # So few that its two halves often disagree.
    for turns in range(12):
        given = hint(game_after(turns))
        assert given["values"][str(given["best"])] == max(given["values"].values())
