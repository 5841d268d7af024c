"""The viewer on the site, on the front page and in a single file."""

import json

import pytest
from playwright.sync_api import expect

from callbreak_arena.protocol.replay import encode_replay
from callbreak_arena.viewer import standalone_page, story
from tests.arena.viewer.matches import play
from tests.browser import (
    DESKTOP,
    PHONE,
    assert_accessible,
    assert_cards_drawn,
    assert_fits_width,
    wait_for_viewer,
)

pytestmark = pytest.mark.browser

HOSTILE = ["</script><img src=x>", "<!--<script>$style</title>", "W" * 300, '"\u202e\u2028&amp;']


def test_the_single_file_works_offline_and_keeps_names_as_text(new_page, tmp_path):
    replay, _ = play(names=HOSTILE, fails={0: 6})
    file = tmp_path / "match.html"
    file.write_text(standalone_page(replay), encoding="utf-8")
    page = new_page(offline=True, viewport=PHONE)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri() + "#round=2&trick=7")
    wait_for_viewer(page)

    assert requests == [file.as_uri()]
    assert_cards_drawn(page, replay, 2, 7)
    assert page.locator("[data-area=trick] use").first.evaluate("use => use.getBBox().width") > 90
    assert page.locator(".cb-plate bdi").all_text_contents() == HOSTILE
    assert page.locator("img").count() == 0
    assert_fits_width(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download replay").click()
    assert download.value.path().read_bytes() == encode_replay(replay)


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
def test_the_viewer_is_accessible_and_fits(new_page, watch, replay, viewport, scheme):
    page = new_page(viewport=viewport, color_scheme=scheme)
    watch(page, replay, "#round=2&trick=6", logs={2: "x" * 500}, attributes="data-download-url=/")
    assert page.locator("[data-area=trick] use").first.evaluate("use => use.getBBox().width") > 90
    assert_accessible(page)
    assert_fits_width(page)


def test_data_theme_overrides_the_systems_theme(new_page, watch, replay):
    page = new_page(color_scheme="dark")
    watch(page, replay)
    expect(page.locator("body")).to_have_css("background-color", "rgb(16, 22, 20)")
    page.evaluate("document.documentElement.dataset.theme = 'light'")
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 242, 233)")


def test_a_story_that_cannot_be_shown_gets_a_message(new_page, host, replay):
    damaged = story(replay)
    del damaged["rounds"][1]["deals"]
    stories = {"cut": '{"rounds": [', "empty": "{}", "damaged": json.dumps(damaged)}
    body = "".join(
        f'<div data-viewer data-story-url="/{name}"></div>' for name in [*stories, "absent"]
    )
    page = new_page(expected_errors=["status of 404"])
    page.goto(host(body, **stories))
    damage = "This replay cannot be shown. Its data is damaged."
    absence = "This replay cannot be shown. The site answered with status 404."
    expect(page.get_by_role("alert")).to_have_text([damage] * 3 + [absence])


def test_a_log_that_cannot_be_had_leaves_the_table_working(new_page, watch, replay):
    page = new_page(expected_errors=["status of 404"])
    watch(page, replay, "#round=2&trick=7", attributes="data-private-url=/absent")
    expect(page.get_by_role("alert")).to_contain_text("The log cannot be shown")
    assert_cards_drawn(page, replay, 2, 7)


def test_the_showcase_plays_by_itself_and_leaves_address_and_keys_alone(page, watch, replay):
    page.clock.install()
    watch(page, replay, attributes="data-showcase")
    page.clock.run_for(15_000)
    page.get_by_role("button", name="Pause").click()
    place = page.locator(".cb-showcase-bar").inner_text()
    assert "trick" in place
    page.keyboard.press("End")
    page.clock.run_for(15_000)
    assert page.locator(".cb-showcase-bar").inner_text() == place
    assert "#" not in page.url
    assert page.get_by_role("button").count() == 1


def test_the_showcase_stands_still_under_reduced_motion(new_page, watch, replay):
    page = new_page(reduced_motion="reduce")
    page.clock.install()
    watch(page, replay, attributes="data-showcase")
    page.clock.run_for(15_000)
    assert_cards_drawn(page, replay, 1, 1)
