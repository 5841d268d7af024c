"""On a phone, whichever way up, the table is in sight when it matters."""

import pytest
from playwright.sync_api import expect

from tests.arena.viewer.test_review import reviewed  # noqa: F401
from tests.browser import PHONE, PHONE_ON_ITS_SIDE, assert_fits_width, wait_for_viewer

pytestmark = pytest.mark.browser


def test_a_tap_far_under_the_table_brings_the_table_back(new_page, reviewed):  # noqa: F811
    page = new_page(viewport=PHONE, has_touch=True, reduced_motion="reduce")
    page.goto(reviewed[0])
    wait_for_viewer(page)
    table = page.locator(".cb-table")
    for target in (".cb-missed button", ".cb-mistakes button", ".cb-moves button"):
        page.locator(target).first.evaluate("target => target.scrollIntoView()")
        expect(table).not_to_be_in_viewport()
        page.locator(target).first.tap()
        expect(table).to_be_in_viewport(ratio=0.99)


def test_on_its_side_a_phone_shows_the_table_and_its_controls_together(new_page, watch, replay):
    page = new_page(viewport=PHONE_ON_ITS_SIDE)
    watch(page, replay, "#round=2&trick=7&card=2")
    assert_fits_width(page)
    for part in (".cb-table", ".cb-steps", ".cb-commentary", ".cb-timeline", ".cb-menus"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
