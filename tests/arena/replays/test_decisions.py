import msgspec
import pytest

from callbreak_arena.protocol.replay import decode_replay, encode_replay
from callbreak_arena.replays.decisions import decisions
from tests.arena.viewer.matches import play

MATCHES = {
    "clean": {},
    "pagat": {"preset": "pagat"},
    "redeals": {"timid_calls": 4},
    "fault at the start": {"fails": {1: 0}},
    "fault in a deal thrown in": {"timid_calls": 3, "fails": {2: 2}},
    "faults in a call and a trick": {"fails": {0: 15, 3: 22}},
}


@pytest.mark.parametrize("options", MATCHES.values(), ids=MATCHES)
def test_requests_are_byte_for_byte_those_that_the_referee_sent(options):
    replay, seats = play(**options)
    rebuilt = list(decisions(decode_replay(encode_replay(replay))))
    for number, seat in enumerate(seats):
        requests = [one.request for one in rebuilt if one.seat == number and one.reached_bot]
        assert msgspec.json.encode(requests) == msgspec.json.encode(seat.requests[1:])


def test_answers_are_the_calls_and_cards_in_order():
    replay, _ = play(rounds=1)
    (record,) = replay.rounds
    calls = [record.calls[(record.dealer + step) % 4] for step in (1, 2, 3, 4)]
    cards = [card for trick in record.tricks for card in trick.cards]
    assert [one.answer for one in decisions(replay)][-56:] == calls + cards


def test_the_stand_in_decides_from_the_fault_on():
    replay, _ = play(fails={2: 5})
    own = [one for one in decisions(replay) if one.seat == 2]
    assert [one.stand_in for one in own] == [False] * 4 + [True] * (len(own) - 4)
    assert [one.fault for one in own if one.fault] == [own[4].fault] == replay.faults
    assert not any(one.stand_in for one in decisions(replay) if one.seat != 2)


def test_a_fault_that_names_no_attempt_falls_in_the_deal_that_was_played():
    replay, _ = play(rounds=1, timid_calls=1, fails={0: 2})
    (fault,) = replay.faults
    assert fault.attempt == len(replay.rounds[0].redeals) > 0
    replay.faults = [msgspec.structs.replace(fault, attempt=None)]
    assert [one.attempt for one in decisions(replay) if one.fault] == [fault.attempt]


def test_a_replay_without_times_or_limits_has_the_default_time_left():
    replay, _ = play(rounds=1)
    replay.limits = replay.rounds[0].call_ms = None
    for trick in replay.rounds[0].tricks:
        trick.ms = None
    played = list(decisions(replay))[-56:]
    assert {(one.ms, one.request["time_left_ms"]) for one in played} == {(None, 2000)}
