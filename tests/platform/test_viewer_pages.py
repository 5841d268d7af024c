"""The viewer on the site's own pages, and a match saved as a page."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from callbreak_arena.viewer import private_story, story
from callbreak_platform.ladder.models import Ladder
from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import replay_of
from tests.arena.viewer.matches import play
from tests.browser import assert_accessible, assert_cards_drawn, wait_for_viewer
from tests.platform.factories import queue_ladder_set, work_off

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def match():
    match_set = queue_ladder_set()
    work_off()
    return MatchSet.objects.get(pk=match_set.pk).matches.get(number=0)


@pytest.mark.parametrize("visibility", sorted(set(MatchSet.Visibility.values) - {"public"}))
def test_a_secret_match_is_saved_by_staff_alone(match, visibility, visitor, asha, organiser):
    MatchSet.objects.update(visibility=visibility)
    path = f"/matches/{match.pk}/page.html"
    statuses = [person.browser.get(path).status_code for person in (visitor, asha, organiser)]
    assert statuses == [404, 404, 200]


def test_a_match_with_no_result_or_no_replay_is_not_saved(match, visitor):
    waiting = queue_ladder_set().matches.first()
    assert visitor.browser.get(f"/matches/{waiting.pk}/page.html").status_code == 404
    match.set.replays.storage.delete(match.set.replays.name)
    answer = visitor.browser.get(f"/matches/{match.pk}/page.html")
    assert (answer.status_code, "missing or damaged" in answer.text) == (422, True)


@pytest.mark.browser
def test_the_front_page_starts_its_first_match_by_itself(live_server, page):
    page.clock.install()
    page.goto(live_server.url)
    expect(page.get_by_text("The first match will play here")).to_be_visible()
    queue_ladder_set()
    work_off()
    page.clock.run_for(5000)
    wait_for_viewer(page)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    assert page.locator("[hx-trigger]").count() == 0


@pytest.mark.browser
def test_the_front_pages_error_can_be_read(live_server, new_page, match):
    match.set.replays.storage.delete(match.set.replays.name)
    page = new_page(color_scheme="light", expected_errors=["status of 422"])
    page.goto(live_server.url)
    expect(page.get_by_role("alert")).to_have_css("color-scheme", "dark")
    assert_accessible(page)


@pytest.mark.browser
def test_the_saved_page_plays_with_no_network(live_server, new_page, match, tmp_path):
    page = new_page()
    page.goto(live_server.url + match.get_absolute_url())
    with page.expect_download() as download:
        page.get_by_role("link", name="Save as a page").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    offline = new_page(offline=True)
    offline.goto(file.as_uri() + "#round=1&trick=7")
    wait_for_viewer(offline)
    assert_cards_drawn(offline, replay_of(match), 1, 7)


@pytest.mark.browser
def test_watching_from_the_start_plays_with_no_spoilers(live_server, page, match):
    page.goto(live_server.url)
    page.get_by_role("link", name="from the start").click()
    expect(page.get_by_label("No spoilers")).to_be_checked()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


@pytest.mark.browser
def test_the_sets_next_match_opens_on_the_same_round_and_hand(live_server, page):
    ladder = Ladder.current()
    ladder.rules = replace(ladder.rules, rounds=2)
    ladder.save()
    first, second = queue_ladder_set().matches.order_by("number")[:2]
    work_off()
    page.goto(f"{live_server.url}{first.get_absolute_url()}?suspense#round=2&trick=5&seat=3")
    wait_for_viewer(page)
    page.get_by_role("link", name="Match 2 of 4").click()
    page.wait_for_url(f"**{second.get_absolute_url()}?suspense#round=2&seat=3")
    wait_for_viewer(page)
    first.set.refresh_from_db()
    assert_cards_drawn(page, replay_of(first), 2, seat=3)


@pytest.mark.browser
@pytest.mark.parametrize(("width", "height"), [(390, 720), (1366, 657)])
def test_table_play_fault_and_log_are_in_sight_together(
    live_server, new_page, match, organiser, width, height
):
    replay, _ = play(timid_calls=1, fails={2: 22})
    page = new_page(viewport={"width": width, "height": height})
    page.route("**/story.json", lambda route: route.fulfill(json=story(replay)))
    logs = private_story(replay, dict.fromkeys(range(4), ""))
    page.route("**/private.json", lambda route: route.fulfill(json=logs))
    address = f"{live_server.url}{match.get_absolute_url()}#round=2&trick=6"
    parts = [".cb-table", ".cb-play", ".cb-faults p", ".cb-commentary"]
    page.goto(address)
    for part in [*parts, ".cb-track"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    session = organiser.browser.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": live_server.url}])
    page.reload()
    for part in [*parts, ".cb-log"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_the_front_page_starts_in_the_editor(visitor):
    assert re.search(r'class="button primary" href="([^"]+)"', visitor.page("/"))[1] == "/write/"
