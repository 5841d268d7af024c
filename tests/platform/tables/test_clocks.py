"""The turn clock, outages and the stand-in."""

import itertools
import json
import time
from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from callbreak_arena.protocol.replay import decode_replay
from callbreak_arena.replays.verify import DiscrepancyError, verify
from callbreak_platform.tables import actions, clocks
from callbreak_platform.tables.models import Table
from callbreak_platform.tables.upkeep import let_idle_tables_go
from callbreak_platform.work import scheduler
from tests.platform.tables.seats import TWO, Worker, play_on, run_clocks, sit

CHAMPION = ["me", "house:search", "house:steady", "house:steady"]


@pytest.fixture
def friends(visitor):
    """The one who is to move, and the other."""
    host = sit(visitor, TWO)
    return sorted([host, host.invite("Mina")], key=lambda seat: not seat.next_move())


def stand_in_moves(seat):
    return [each["stand_in_moves"] for each in seat.state()["seats"]]


def test_alone_there_is_no_clock(visitor):
    seat = sit(visitor)
    before = seat.state()
    seat.age(hours=5)
    run_clocks()
    assert before["clock"] is None
    assert seat.state() == before


def test_the_stand_in_plays_for_someone_who_is_away_until_they_are_back(friends):
    slow, other = friends
    late = slow.next_move()
    slow.age(seconds=10)
    run_clocks()
    assert 0 < other.state()["clock"]["seconds_left"] <= 30
    slow.age(seconds=31)
    run_clocks()
    assert other.state()["seats"][slow.seat]["away"]
    assert [other.move() for _ in range(3)] == [True] * 3
    assert other.state()["clock"] is None
    assert slow.post("back").json()["clock"]["seconds_left"] == 40
    assert slow.post("moves", **late).status_code == 409
    other.move()
    assert slow.next_move() or other.move()
    play_on(slow, other)
    assert decode_replay(slow.get("replay/").content).faults == []


@pytest.mark.parametrize("away_for", [None, timedelta(seconds=6)], ids=["restart", "stall"])
def test_after_an_outage_every_clock_has_a_fresh_turn(friends, visitor, away_for):
    mover, other = friends
    move, mark = mover.next_move(), other.state()["mark"]
    play_on(at_the_champion := sit(visitor, CHAMPION))
    for seat in (mover, at_the_champion):
        seat.age(seconds=70)
    clocks.tick(clocks.tick(away_for and timezone.now() - away_for))
    assert other.state()["clock"]["seconds_left"] > 20
    assert other.state()["mark"] != mark
    assert mover.post("moves", **move).status_code == 200
    assert stand_in_moves(mover) == stand_in_moves(at_the_champion) == [0] * 4


def test_a_tick_that_stalls_half_way_ends_no_clock_that_ran_out_since(friends):
    friends[0].age(seconds=70)
    clocks.seat_stand_ins(timezone.now() - timedelta(seconds=60))
    assert stand_in_moves(friends[0]) == [0] * 4


def test_a_broken_table_stops_no_other_tables_clock(friends, visitor, monkeypatch, caplog):
    host = sit(visitor, TWO)
    seats = [friends[0], host.invite("Hari")]
    for seat in seats:
        seat.age(seconds=70)
    errors, change = [ValueError("broken")], clocks.change

    def first_one_fails(*arguments):
        if errors:
            raise errors.pop()
        change(*arguments)

    monkeypatch.setattr(clocks, "change", first_one_fails)
    run_clocks()
    away = [any(each["away"] for each in seat.state()["seats"]) for seat in seats]
    assert sorted(away) == [False, True]
    assert "broken" in caplog.text


def test_the_champion_loses_a_turn_only_to_a_host_that_was_there_and_all_are_told(visitor):
    early, late = sit(visitor, CHAMPION), sit(visitor, CHAMPION)
    for seat, up_since in ((early, time.monotonic() + 3600), (late, time.monotonic() - 6)):
        play_on(seat)
        seat.age(seconds=6)
        with Worker(seat, up_since=up_since) as worker:
            assert worker.move()
    assert (stand_in_moves(early), stand_in_moves(late)) == ([0] * 4, [0, 1, 0, 0])
    moves = late.state()["view"]["recent"][-1]["moves"]
    assert [move["seat"] for move in moves if move.get("stand_in")] == [1]


def test_a_move_just_as_the_clock_ends_is_told_so_and_its_player_is_not_away(friends):
    slow, other = friends
    move, read = slow.next_move(), slow.live()
    slow.age(seconds=41)
    run_clocks()
    with pytest.raises(actions.WrongTurnError, match="The stand-in has made this move for you"):
        actions.make_move(read, read.sitters[slow.seat], **move)
    seat = other.state()["seats"][slow.seat]
    assert (seat["away"], seat["stand_in_moves"]) == (False, 1)


def test_the_replays_page_shows_the_stand_ins_moves_and_the_guests(friends, visitor):
    slow, other = friends
    turn = slow.next_move()["turn"]
    slow.age(seconds=41)
    run_clocks()
    slow.post("back")
    play_on(slow, other)
    key, name = Table.objects.get().link_key, slow.live().sitters[slow.seat].name
    page = visitor.page(f"/tables/{slow.id}/replay/", key=key)
    assert f"The stand-in made 1 move for <bdi>{name}</bdi>." in page
    assert "Mina</bdi> played as a guest" in page
    (played,) = json.loads(visitor.page(f"/tables/{slow.id}/story.json", key=key))["rounds"]
    turns = [each for deal in played["deals"] for each in deal["turns"]]
    assert [n for n, each in enumerate(turns) if each.get("stand_in")] == [turn]
    replay = decode_replay(slow.get("replay/").content)
    assert replay.stand_in_turns == [turn]
    replay.stand_in_turns = [len(turns)]
    with pytest.raises(DiscrepancyError, match="stand_in_turns"):
        verify(replay)


@pytest.mark.parametrize(("up_for", "status"), [(3599, "playing"), (3600, "abandoned")])
def test_after_a_long_outage_people_have_an_hour_to_come_back(visitor, monkeypatch, up_for, status):
    seat = sit(visitor)
    seat.age(hours=25)
    clock = mock.Mock(**{"sleep.side_effect": KeyboardInterrupt})
    clock.monotonic.side_effect = itertools.chain([0], itertools.repeat(up_for))
    monkeypatch.setattr(scheduler, "time", clock)
    with pytest.raises(KeyboardInterrupt):
        scheduler._keep_doing(
            [each for each in scheduler.SLOW_DUTIES if each.do is let_idle_tables_go]
        )
    assert seat.state()["status"] == status
