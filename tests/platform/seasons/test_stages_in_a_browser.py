import pytest
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE, assert_accessible, assert_fits_width
from tests.platform.seasons.test_extensions import extend
from tests.platform.seasons.test_record import pass_the_deadline
from tests.platform.test_pages_in_a_browser import browse  # noqa: F401

pytestmark = pytest.mark.browser


def look(page, path=None):
    if path:
        page.goto(path)
    page.set_viewport_size(PHONE)
    assert_fits_width(page)
    page.set_viewport_size(DESKTOP)
    assert_accessible(page)


def test_the_form_stays_short_and_the_pages_of_grades_and_groups_fit_a_phone(browse, league):  # noqa: F811
    page = browse(league.organiser, reduced_motion="reduce")
    page.goto("/seasons/new/")
    baseline, groups = page.get_by_label("house:greedy"), page.get_by_label("Groups", exact=True)
    expect(baseline).to_be_hidden()
    expect(groups).to_be_hidden()
    expect(page.locator("main :is(input, select, textarea):visible")).to_have_count(4)
    page.get_by_label("Name").fill("Autumn")
    page.get_by_label("Private rounds").evaluate("field => field.value = ''")
    page.get_by_role("button", name="Open the season").click()
    expect(page.get_by_label("Private rounds")).to_be_focused()
    page.get_by_label("Format").select_option("gauntlet")
    baseline.check()
    page.get_by_text("Qualifiers, invitations").click()
    expect(groups).to_be_visible()
    look(page)

    league.open(4, format="gauntlet", baselines=["house:random", "house:simple"])
    pass_the_deadline()
    extend(league, league.authors[0])
    look(page, f"/{league.path}extensions/")
    extend(league, league.authors[0], hours=None)
    league.play().do("start").play()
    look(page, f"/{league.path}")
    expect(page.get_by_text("Over house:simple")).to_have_count(4)

    league.open(groups=2, from_each_group=1, rounds=1).do("enter-all").play().do("start").play()
    look(page, f"/{league.path}")
    expect(page.get_by_text("goes on", exact=True)).to_have_count(2)
