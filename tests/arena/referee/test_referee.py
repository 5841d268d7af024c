import hashlib
import json
import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from callbreak_arena.dealing import ListedDeals, SeededDeals
from callbreak_arena.errors import InputError
from callbreak_arena.house import HOUSE_BOTS
from callbreak_arena.protocol.messages import SeatFaultError
from callbreak_arena.protocol.replay import decode_replay, encode_replay
from callbreak_arena.referee.seats import StrategySeat
from callbreak_arena.replays.verify import verify
from callbreak_arena.rules import DECK, PRESETS, Rules, sort_hand
from tests.arena.scripted import ScriptedSeat, any_rules, play

FAIR = [list(DECK[seat::4]) for seat in range(4)]
FAIR[3][0], FAIR[0][0] = FAIR[0][0], FAIR[3][0]
ONE_SUIT_EACH = [list(DECK[13 * seat : 13 * seat + 13]) for seat in range(4)]
_BY_RANK = sorted(DECK, key=lambda card: "23456789TJQKA".index(card[0]))
NO_FACE = [_BY_RANK[:13], *(_BY_RANK[13 + seat :: 3] for seat in range(3))]


def on(kind, key, value):
    return ScriptedSeat(lambda request: (key, value) if request["type"] == kind else None)


def with_others(seat):
    return [seat, *(on("call", "call", 3) for _ in range(3))]


@given(any_rules(), st.text(max_size=8))
def test_under_any_rules_a_match_is_whole_and_its_replay_holds(rules, seed):
    seats = [ScriptedSeat(seed=number) for number in range(4)]
    replay = decode_replay(encode_replay(play(seats, rules, seed)))
    assert replay.faults == []
    assert [sum(each.won) for each in replay.rounds] == [13] * rules.rounds
    assert all(message["legal"] for seat in seats for message in seat.heard if "legal" in message)
    verify(replay)


@given(any_rules(), st.text(max_size=8))
def test_no_message_shows_a_seat_what_it_may_not_know(rules, seed):
    seats = [ScriptedSeat(seed=number) for number in range(4)]
    replay = play(seats, rules, f"secret {seed}")
    for number, seat in enumerate(seats):
        calls_asked = Counter()
        for message in seat.heard:
            text = json.dumps(message)
            assert not re.search("secret|north|east|south|west", text)
            known = set()
            if "round" in message:
                record = replay.rounds[message["round"] - 1]
                played = [card for trick in record.tricks for card in trick.cards]
                if message["type"] == "call":
                    called = [each.hands for each in record.redeals if each.calls] + [record.hands]
                    known = set(called[calls_asked[message["round"]]][number])
                    calls_asked[message["round"]] += 1
                else:
                    gone = 4 * len(message["history"]) + len(message.get("trick", []))
                    known = {*record.hands[number], *played[:gone]}
            assert set(re.findall(r'"([2-9TJQKA][SHCD])"', text)) <= known


@given(any_rules())
def test_the_small_house_bots_never_fault_under_any_rules(rules):
    table = [HOUSE_BOTS[name] for name in ("random", "greedy", "simple", "steady")]
    assert play([StrategySeat(each, rules) for each in table], rules).faults == []


def test_each_house_bot_is_clearly_stronger_than_the_one_before():
    rules, names = PRESETS["standard"], ["random", "greedy", "simple", "steady"]
    totals = Counter()
    for game in range(120):
        table = names[game % 4 :] + names[: game % 4]
        replay = play(
            [StrategySeat(HOUSE_BOTS[name], rules) for name in table], seed=str(game // 4)
        )
        totals.update(dict(zip(table, replay.totals, strict=True)))
    means = [totals[name] / 120 for name in names]
    assert all(stronger - weaker > 1 for weaker, stronger in pairwise(means))


def test_a_seat_hears_the_earlier_calls_and_its_clock_is_full_at_each_deal():
    seats = [on("call", "call", 2 + number) for number in range(4)]
    play(seats, Rules(rounds=2), deals=ListedDeals(1, [FAIR, FAIR]))
    first, second = [message for message in seats[0].heard if message["type"] == "call"]
    assert first == {
        "type": "call",
        "round": 1,
        "dealer": 1,
        "seat": 0,
        "hand": sort_hand(FAIR[0]),
        "calls": [None, None, 4, 5],
        "totals": [0, 0, 0, 0],
        "legal": [1, 2, 3, 4, 5, 6, 7, 8],
        "time_left_ms": 2000,
    }
    assert (second["dealer"], second["time_left_ms"]) == (2, 2000)
    assert [message["time_left_ms"] for message in seats[0].heard[2:4]] == [1998, 1997]
    assert [message["type"] for message in seats[0].heard[-2:]] == ["round_end", "end"]


def test_bad_hands_are_dealt_again_by_the_same_dealer():
    deals = ListedDeals(2, [ONE_SUIT_EACH, NO_FACE, FAIR])
    replay = play(with_others(on("call", "call", 3)), Rules(rounds=1), deals=deals)
    (record,) = replay.rounds
    assert ([each.reason for each in record.redeals], record.dealer) == (["no_spade", "no_face"], 2)
    verify(replay)


def test_low_calls_are_dealt_again_three_times_and_then_stand():
    replay = play([on("call", "call", 1) for _ in range(4)], Rules(rounds=1))
    assert sum(each.reason == "low_calls" for each in replay.rounds[0].redeals) == 3
    assert replay.rounds[0].calls == [1, 1, 1, 1]
    verify(replay)


def test_a_redeal_leaves_the_later_rounds_as_they_were():
    def timid_at_first(request):
        return ("call", 1 if request["round"] == 1 else 3) if request["type"] == "call" else None

    timid = play([ScriptedSeat(timid_at_first) for _ in range(4)])
    bold = play([on("call", "call", 3) for _ in range(4)])
    assert timid.rounds[0].hands != bold.rounds[0].hands
    assert [each.hands for each in timid.rounds[1:]] == [each.hands for each in bold.rounds[1:]]


def test_deals_that_run_out_are_an_error_of_the_input():
    with pytest.raises(InputError, match="ran out in round 2"):
        play(with_others(on("call", "call", 3)), deals=ListedDeals(0, [FAIR]))


def test_every_card_goes_to_every_seat_about_equally_often():
    counts = Counter(
        (seat, card)
        for attempt in range(2000)
        for seat, hand in enumerate(SeededDeals("even").hands(1, attempt))
        for card in hand
    )
    # Each count has a mean of 500 and a standard deviation of 19.
    assert (len(counts), min(counts.values()) > 410, max(counts.values()) < 590) == (
        208,
        True,
        True,
    )


@pytest.mark.parametrize("value", [3.0, "3", " 3 ", "3.0"])
def test_a_call_that_is_plainly_meant_is_accepted(value):
    replay = play(with_others(on("call", "call", value)))
    assert (replay.faults, replay.rounds[0].calls[0]) == ([], 3)


def test_a_card_that_is_plainly_meant_is_accepted():
    def loosely(request):
        if request["type"] == "play":
            return "card", request["legal"][0].replace("T", "10").lower()
        return None

    assert play(with_others(ScriptedSeat(loosely))).faults == []


@pytest.mark.parametrize(
    ("asked", "key", "value", "kind"),
    [
        ("start", "ready", False, "bad_reply"),
        ("start", "call", 3, "bad_reply"),
        ("call", "call", True, "bad_reply"),
        ("call", "call", 2.5, "bad_reply"),
        ("call", "call", float("inf"), "bad_reply"),
        ("call", "call", "LEAK", "bad_reply"),
        ("call", "card", "AS", "bad_reply"),
        ("call", "call", 0, "illegal"),
        ("call", "call", 9, "illegal"),
        ("call", "call", 10**5000, "illegal"),
        ("play", "card", "LEAK", "bad_reply"),
        ("play", "card", ["AS"], "bad_reply"),
        ("play", "card", "AS", "illegal"),
    ],
    ids=range(13),
)
def test_a_wrong_answer_is_a_fault_and_the_stand_in_plays_on(asked, key, value, kind):
    seat = on(asked, key, value)
    replay = play(with_others(seat))
    (fault,) = replay.faults
    assert (fault.seat, fault.kind, seat.fault, replay.places[0]) == (0, kind, fault, 4)
    assert (fault.round is None, fault.trick is None) == (asked == "start", asked != "play")
    assert "LEAK" not in fault.message
    verify(replay)


def test_a_fault_in_a_deal_that_is_thrown_in_records_its_attempt():
    def crash_on_the_second_deal(request):
        if len(seat.heard) == 3:
            raise SeatFaultError("crash", "exited")
        return ("call", 1) if request["type"] == "call" else None

    seat = ScriptedSeat(crash_on_the_second_deal)
    table = [seat, *(on("call", "call", 1) for _ in range(3))]
    replay = play(table, Rules(rounds=1, min_call_total=20), deals=ListedDeals(0, [FAIR] * 4))
    assert [(each.round, each.trick, each.attempt) for each in replay.faults] == [(1, None, 1)]
    verify(replay)


def test_a_seed_deals_as_the_docs_say_and_always_will():
    def stream(purpose, size):
        return hashlib.shake_256(f"callbreak 1\n{purpose}\nहुकुम".encode()).digest(size)

    number, taken = int(stream("deal 2 1", 64).hex(), 16), []
    deck = [rank + suit for suit in "SHCD" for rank in "AKQJT98765432"]
    for left in range(52, 0, -1):
        taken.append(deck.pop(number % left))
        number //= left
    deals = SeededDeals("हुकुम")
    assert deals.first_dealer == stream("first dealer", 1)[0] % 4
    assert [set(hand) for hand in deals.hands(2, 1)] == [
        set(taken[n : n + 13]) for n in (0, 13, 26, 39)
    ]
