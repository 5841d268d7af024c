from callbreak_arena.referee.play import seat_of, seated


def test_a_set_moves_everyone_on_one_seat_and_seat_of_finds_them():
    matches = ["".join(seated("abcd", number)) for number in range(4)]
    assert matches == ["abcd", "bcda", "cdab", "dabc"]
    for number, seats in enumerate(matches):
        assert [seats[seat_of(position, number)] for position in range(4)] == list("abcd")
