"""A team's log and requests, from a real bot that prints every line that it reads."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from callbreak_arena.bots import build_bot, house_bot
from callbreak_arena.limits import Limits
from callbreak_arena.play import play_match
from callbreak_arena.rules import PRESETS
from callbreak_arena.viewer import private_story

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
