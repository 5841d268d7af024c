import json
import re

import pytest

from tests.cli.command_line import callbreak, write_bot


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.toml").write_text("rounds = 1")


def check(*options, rules="short.toml", **changes):
    return callbreak("check", write_bot("bot.py", **changes), "--rules", rules, *options)


def failed(result):
    return re.findall(r"(?m)^FAILED +(.*)", result.stdout)


def test_a_failure_shows_the_request_the_answer_and_the_rule_under_the_rules_chosen():
    throws_away = 'if trick == ["9H", "KH", "JS"]: return request["hand"][-1]'
    result = check(card=throws_away)
    assert (result.exit_code, failed(result)) == (1, ["cannot overtrump"])
    assert "played 4D, but has no hearts, so must trump: legal was 7S 6S 4S 3S" in result.stdout
    assert 'The answer was: {"card": "4D"}' in result.stdout
    request = json.loads(re.search(r"The request was: (.*)", result.stdout)[1])
    assert request["trick"] == ["9H", "KH", "JS"]

    result = check(card=throws_away, rules="smartbots")
    assert result.exit_code == 0
    assert "skipped  a redeal: these rules have none" in result.stdout


def test_calls_past_either_end_of_the_range_are_caught():
    result = check(call="return tricks")
    assert {"the lowest call", "the highest call"} <= set(failed(result))
    assert "called 0, but must call from 1 to 8" in result.stdout
    assert "called 12, but must call from 1 to 8" in result.stdout


def test_a_bot_that_keeps_its_hand_through_a_redeal_is_caught():
    result = check(
        start="hands = {}",
        call='hands.setdefault(request["round"], hand)',
        card='assert request["hand"][0] in hands[request["round"]]',
    )
    assert "a redeal" in failed(result)
    assert "AssertionError" in result.stdout


def test_a_bot_that_does_not_start_is_tried_once():
    result = check(start="import nonesuch")
    assert (result.exit_code, failed(result)) == (1, ["the start"])
    assert "No module named 'nonesuch'" in result.stdout


def test_a_bot_that_never_answers_is_not_waited_for_at_every_position():
    result = check("--round-ms", "20", start="import time", call="time.sleep(60)")
    assert (result.exit_code, len(failed(result))) == (1, 2)
    assert "waited without answering" in result.stdout


def test_it_reports_how_near_the_bot_came_to_its_limits():
    hungry = (
        'if hand[:7] == "AS KS QS JS TS 9S 8S".split():\n'
        '        held.append(b"x" * (50 << 20))\n'
        "        until = time.process_time() + 0.2\n"
        "        while time.process_time() < until: pass"
    )
    result = check("--memory-mib", "64", start="import time; held = []", call=hungry)
    assert result.exit_code == 0
    assert re.search(r"Memory +5\d MiB +64 MiB +\d\d% +near the limit", result.stdout)
    assert int(re.search(r"Time for a deal +(\d+) ms +2,000 ms", result.stdout)[1]) >= 200


def test_a_call_that_fails_under_landlock_is_named_with_what_to_use():
    result = check(card="multiprocessing.Manager()")
    assert re.search(r"bot.py.* uses multiprocessing.Manager.*Landlock.*Pool", result.stdout)
