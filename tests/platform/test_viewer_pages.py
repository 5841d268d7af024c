"""The viewer on the site's own pages, and a match saved as a page."""

import pytest
from playwright.sync_api import expect

from callbreak_platform.matches.models import MatchSet
from callbreak_platform.matches.results import replay_of
from tests.browser import assert_accessible, assert_cards_drawn, wait_for_viewer
from tests.platform.furniture import queue_ladder_set, work_off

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
