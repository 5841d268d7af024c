"""Who is served next."""

import time
from concurrent.futures import ThreadPoolExecutor

from callbreak_platform.turns import Turns, in_turn


def test_the_least_used_goes_first_and_then_a_first_request_before_a_second():
    used = {"a": 0, "b": 0, "c": 5, "d": 0}
    order = in_turn(["c1", "d1", "a1", "a2", "b1"], lambda item: item[0], used.get, running=["d"])
    assert order == ["a1", "b1", "d1", "a2", "c1"]


def served_after(holder, payers):
    """The order of those who lined up, one by one, while `holder` had its turn."""
    turns, served = Turns(), []

    def work(payer):
        with turns.take(payer):
            served.append(payer)
            time.sleep(0.001)

    with ThreadPoolExecutor(len(payers)) as pool, turns.take(holder):
        for count, payer in enumerate(payers, start=1):
            pool.submit(work, payer)
            while len(turns._waiting) < count:
                time.sleep(0.001)
    return served


def test_a_newcomer_goes_before_all_that_a_busy_person_has_waiting():
    busy, classmate = ("school", "asha"), ("school", "bikram")
    assert served_after(busy, [busy, busy, busy, classmate]) == [classmate, busy, busy, busy]


def test_pretending_to_be_many_people_gains_nothing_against_another_address():
    many = [("home", number) for number in range(4)]
    assert served_after(many[0], [*many[1:], ("school", "asha")])[0] == ("school", "asha")


def test_one_group_leaves_the_second_place_to_another():
    turns, served = Turns(at_once=2), []

    def work(payer):
        with turns.take(payer):
            served.append(payer)

    with ThreadPoolExecutor() as pool, turns.take(("asha",)):
        own = pool.submit(work, ("asha",))
        while not (turns._waiting or own.done()):
            time.sleep(0.001)
        pool.submit(work, ("bikram",)).result(30)
    assert served == [("bikram",), ("asha",)]
