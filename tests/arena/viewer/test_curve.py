"""Who is winning: the chances, as Node.js works them out, and their panel in a browser."""

import json
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from callbreak_arena.viewer import STATIC_FOLDER, standalone_page, story
from tests.arena.viewer.matches import play
from tests.browser import PHONE, wait_for_viewer

SCRIPT = Path(__file__).parents[3] / "benchmarks/win_chances.mjs"
# The point after round 2, trick 5. A round has one for its calls and one for each trick.
BEFORE_THE_FAULT = 14 + 6


def chances(*stories, seat=None):
    command = ["node", SCRIPT, STATIC_FOLDER / "engine.wasm", json.dumps(seat)]
    lines = subprocess.check_output(command, input="\n".join(map(json.dumps, stories)), text=True)
    return [json.loads(line) for line in lines.splitlines()]


def test_chances_go_from_even_to_the_result_and_know_nothing_of_what_is_to_come(replay):
    faulty, clean = chances(story(replay), story(play(timid_calls=1)[0]))
    assert len(faulty) == 1 + 3 * 14
    assert faulty[0] == [0.25] * 4
    assert faulty[-1] == [int(place == 1) for place in replay.places]
    assert all(sum(point) == pytest.approx(1) for point in faulty)
    assert faulty[: BEFORE_THE_FAULT + 1] == clean[: BEFORE_THE_FAULT + 1]
    assert faulty[BEFORE_THE_FAULT][2] > 0
    assert {point[2] for point in faulty[BEFORE_THE_FAULT + 1 :]} == {0}


def test_a_seats_view_takes_nothing_from_the_other_hands():
    told, blind = (story(play(rounds=1)[0]) for _ in range(2))
    for seat in (0, 2, 3):
        blind["rounds"][0]["deals"][-1]["hands"][seat] = []
    one, other = chances(told, blind, seat=1)
    assert one == other


@pytest.mark.browser
def test_a_saved_page_draws_the_curve_and_keeps_it_from_spoiling(new_page, replay, tmp_path):
    file = tmp_path / "match.html"
    file.write_text(standalone_page(replay), encoding="utf-8")
    page = new_page(offline=True, viewport=PHONE)
    page.goto(file.as_uri())
    wait_for_viewer(page)
    curve = page.locator("[data-curve=ready]")
    expect(curve.locator(".cb-turning")).to_have_count(3, timeout=30_000)
    expect(curve.locator("li b")).to_have_text(["25%"] * 4)

    stops = []
    for _ in range(3):
        page.keyboard.press("t")
        expect(curve).to_contain_text("A turning point")
        stops.append(page.evaluate("location.hash"))
    curve.get_by_role("button", name="Next turning point").click()
    assert (len(set(stops)), page.evaluate("location.hash")) == (3, stops[0])

    page.get_by_label("No spoilers").check()
    page.keyboard.press("Home")
    page.keyboard.press("t")
    expect(page.get_by_role("slider")).to_have_value("0")
    assert curve.locator(".cb-turning").count() == 0
    assert "L" not in curve.locator(".cb-chance").first.get_attribute("d")
