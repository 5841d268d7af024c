"""A team's log and requests, from a real bot that prints every line that it reads."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from callbreak_arena.protocol.limits import Limits
from callbreak_arena.referee.bot_log import KEPT_BYTES, BotLog, Place
from callbreak_arena.referee.bots import build_bot, house_bot
from callbreak_arena.referee.play import play_match
from callbreak_arena.rules import PRESETS
from callbreak_arena.viewer import private_story
from tests.arena.viewer.matches import play

ECHO = """\
import json, sys

for line in sys.stdin:
    print("<img src=x>", line, end="", flush=True)
    request = json.loads(line)
    if request["type"] == "start":
        print('{"ready": true}', flush=True)
    elif request["type"] == "call":
        print('{"call": 1}', flush=True)
    elif request["type"] == "play":
        if (request["round"], len(request["history"])) == (2, 4):
            raise ValueError("no plan for this")
        print(json.dumps({"card": request["legal"][0]}), flush=True)
"""


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Seats 0 to 2 echo, call too low, and crash in round 2, trick 5."""
    folder = tmp_path_factory.mktemp("echo")
    (folder / "bot.py").write_text(ECHO)
    echo = build_bot("echo", folder / "bot.py", folder / "built")
    rules = replace(PRESETS["standard"], rounds=2)
    return play_match([echo, echo, echo, house_bot("steady")], rules, Limits(), "viewer")


def test_each_request_is_the_very_line_that_the_bot_read(played):
    assert played.replay.rounds[0].redeals
    (seat,) = private_story(played.replay, {1: played.logs[1]})["seats"]
    asked = [part for part in seat["parts"] if "request" in part]
    assert len(asked) > 20
    for part in asked:
        assert f"<img src=x> {part['request']}" in part["log"].splitlines()
    others = [part["kind"] for part in seat["parts"] if part["kind"] != "turn"]
    assert others == ["start", "round_end", "fault"]


def test_only_the_seats_asked_for_are_told(played):
    told = private_story(played.replay, {2: played.logs[2]})
    assert [seat["seat"] for seat in told["seats"]] == [2]
    requests = [part["request"] for part in told["seats"][0]["parts"] if "request" in part]
    assert all('"seat":2,' in request for request in requests)


@pytest.mark.browser
def test_the_log_keeps_step_and_the_request_is_copied_over_plain_http(page, watch, played):
    watch(page, played.replay, "#round=2&trick=3", logs={1: played.logs[1]})
    assert not page.evaluate("isSecureContext")
    current, log = page.locator(".cb-log [aria-current]"), page.locator(".cb-log")
    expect(current).to_contain_text("Round 2, trick 3")
    expect(log).not_to_contain_text("trick 4")
    printed = current.locator("pre").text_content()

    page.get_by_role("button", name="Copy request").click()
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("Control+V")
    assert printed == f"<img src=x> {page.locator('textarea').input_value()}\n"

    page.get_by_role("button", name="Next trick").click(click_count=2)
    expect(current).to_contain_text("ValueError: no plan for this")
    expect(log).to_contain_text("The referee adds")
    assert page.locator("img").count() == 0


@pytest.fixture(scope="module")
def long_log():
    """One round, in which the first and the last 64 KiB reach trick 3 and start in trick 11."""
    log = BotLog()
    for trick in range(1, 13):
        log.place = Place("play", 1, 0, trick)
        log.write(b"x" * (KEPT_BYTES * 2 // 5 if trick < 11 else KEPT_BYTES * 3 // 5))
    return play(rounds=1)[0], log.text()


def test_only_the_cut_middle_of_a_long_log_is_called_missing(long_log):
    replay, log = long_log
    (seat,) = private_story(replay, {0: log})["seats"]
    by_trick = [part.get("missing") for part in seat["parts"][-13:]]
    assert by_trick == [None] * 3 + ["cut"] * 7 + ["start_cut", None, None]


@pytest.mark.browser
def test_a_cut_log_a_lost_log_and_a_silent_bot_are_told_apart(page, watch, long_log):
    replay, log = long_log
    watch(page, replay, "#round=1&trick=6", logs={0: log, 1: None, 2: ""})
    current = page.locator(".cb-log [aria-current]")
    expect(current).to_contain_text("its middle was not kept")
    page.get_by_label("Whose log").select_option("1")
    expect(current).to_contain_text("no longer keeps this log")
    page.get_by_label("View").select_option("2")
    expect(current).to_contain_text("Nothing printed.")


def test_the_referees_closing_words_hold_no_code_and_no_request(replay):
    log = '=== fault ===\nbad_reply: said no\nA hint.\nThe request was: {"type":"play"}\n'
    (seat,) = private_story(replay, {2: log})["seats"]
    closing = seat["parts"][-1]
    assert (closing["fault"], closing["words"]) == ("bad_reply", ["said no", "A hint."])


@pytest.mark.browser
def test_the_log_tells_of_no_fault_before_it_happens(page, watch, played):
    watch(page, played.replay, "#round=2&trick=4", logs=dict(enumerate(played.logs[:3])))
    for _ in range(4):
        page.get_by_role("button", name="Next card").click()
        for other in "012":
            page.get_by_label("Whose log").select_option(other)
            told = "The referee adds" in page.locator(".cb-log").inner_text()
            assert told == bool(page.locator(f".cb-plate[data-seat='{other}'] .cb-fault").count())
