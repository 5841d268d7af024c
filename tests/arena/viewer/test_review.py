"""A review in the offline page, and hints and a review at a table with no site."""

import pytest
from playwright.sync_api import expect

from benchmarks.review_flaws import FLAWS, play
from callbreak_arena.review.judging import review_seat
from callbreak_arena.review.report import plain_review
from callbreak_arena.rules import Rules
from callbreak_arena.viewer import standalone_page
from tests.arena.table.tables import play_on, serving
from tests.browser import PHONE, assert_accessible, assert_fits_width, wait_for_viewer

pytestmark = pytest.mark.browser

VALUES = """() => Object.fromEntries([...document.querySelectorAll(".cb-value")].map(value =>
    [value.parentNode.dataset.card, Number(value.textContent.replace("\u2212", "-"))]))"""


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """The page's address, and the mistakes."""
    replay = play(FLAWS["random cards"][0], "review 0", Rules(rounds=2))
    review = review_seat(replay, 0)
    path = tmp_path_factory.mktemp("review") / "page.html"
    path.write_text(standalone_page(replay, [plain_review(review)]), encoding="utf-8")
    return path.as_uri(), [each for each in review.verdicts if each.mistake]


def test_a_mistakes_link_shows_the_better_card_and_the_values_in_the_hand(new_page, reviewed):
    address, mistakes = reviewed
    mistake = next(each for each in mistakes if each.trick)
    page = new_page(viewport=PHONE)
    page.goto(address + mistake.link)
    wait_for_viewer(page)
    expect(page.locator(".cb-verdict")).to_contain_text("Mistake:")
    expect(page.locator(f'[data-card="{mistake.best}"] [data-best]')).to_be_visible()
    assert page.evaluate(VALUES) == pytest.approx(mistake.margins, abs=0.051)
    expect(page.locator(".cb-mistake-mark")).to_have_count(len(mistakes))
    assert_accessible(page)
    assert_fits_width(page)
    page.get_by_role("button", name="Next mistake").click()
    following = page.locator(".cb-mistakes button").nth(mistakes.index(mistake) + 1)
    expect(following).to_have_attribute("aria-current", "true")

    page.goto(address + mistake.link.replace("seat=0", "seat=1"))
    expect(page.locator(".cb-verdict > p")).to_be_empty()
    expect(page.get_by_role("button", name="Next mistake")).to_be_hidden()
    expect(page.locator(".cb-value, .cb-mistakes [role=img]:visible")).to_have_count(0)


def test_with_no_spoilers_a_mistake_shows_only_once_it_has_been_made(page, reviewed):
    address, mistakes = reviewed
    page.add_init_script('localStorage["callbreak-no-spoilers"] = "true"')
    assert len(mistakes) > 1
    for link, count in [("#round=1", 0), (mistakes[0].link, 1)]:
        page.goto(address + link)
        wait_for_viewer(page)
        expect(page.locator(".cb-mistake-mark:visible")).to_have_count(count)
        expect(page.locator(".cb-mistakes li:visible")).to_have_count(count)
        expect(page.get_by_text("by calls")).to_be_hidden()
        expect(page.get_by_role("button", name="Next mistake")).to_be_hidden()


def test_a_person_gets_a_hint_and_then_a_review_with_no_site(new_page):
    with serving() as server:
        play_on(server.table, 1)
        while len(server.table.state()["view"]["legal"]) == 1:
            play_on(server.table, 1)
        page = new_page(viewport=PHONE, reduced_motion="reduce")
        page.goto(server.address)
        page.get_by_role("button", name="Hint").click()
        expect(page.locator(".pl-prompt")).to_contain_text("Hint: play")
        assert page.evaluate(VALUES) == pytest.approx(server.table.hint()["margins"], abs=0.051)
        play_on(server.table, len(server.table.state()["request"]["hand"]))
        page.reload()
        page.get_by_role("button", name="Review my play").click()
        expect(page.get_by_role("region", name="Review")).to_contain_text("by cards")
