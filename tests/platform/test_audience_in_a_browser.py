import pytest
from playwright.sync_api import expect

from callbreak_platform.hosting.asgi import make_application
from tests.platform.seasons.league import League
from tests.platform.test_shows import final, skip, tick
from tests.web_server.toy import serving

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("in_process")]


@pytest.fixture
def address(transactional_db):
    """Django's own test server has no ASGI, and so no streams."""
    with serving(make_application()) as port:
        yield f"http://127.0.0.1:{port}"


def test_an_open_page_hears_of_a_reveal_and_keeps_the_readers_own_row(address, new_page, organiser):
    league = League(organiser).open(4, rounds=1, private_rounds=1).do("start").play()
    page = new_page()
    session = league.authors[0].browser.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
    # It never polls, so only the stream can bring the news.
    page.add_init_script(
        "window.setTimeout = ((run) => (f, ms) => ms >= 3000 || run(f, ms))(setTimeout)"
    )
    with page.expect_response("**/events/season/*"):
        page.goto(f"{address}/{league.path}")
    league.do("reveal")
    expect(page.locator("h1")).to_contain_text("finished", timeout=20_000)
    expect(page.locator("tr.own")).to_contain_text("bot 0")
    expect(page.get_by_role("link", name="My bots")).to_be_visible()


def test_a_projector_and_a_phone_follow_a_show_to_its_champion(address, new_page, organiser):
    league = final(organiser)
    projector = new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    phone = new_page(viewport={"width": 390, "height": 844}, reduced_motion="reduce")
    session = organiser.browser.cookies["sessionid"].value
    phone.context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
    # Only the stream can bring the news.
    projector.add_init_script("window.fetch = () => new Promise(() => {})")
    projector.goto(f"{address}/{league.path}show/")
    phone.goto(f"{address}/{league.path}show/remote/")

    def both_show(selector, text):
        for page in (projector, phone):
            expect(page.locator(selector)).to_contain_text(text, timeout=20_000)

    both_show("#card", "begins soon")
    phone.get_by_role("button", name="Start the show").click()
    both_show("#card", "Match 1")
    phone.get_by_role("button", name="Skip the match").click()
    both_show("#card", "Result of match 1")
    for _ in range(5):
        tick()
    projector.reload()
    both_show("#caption", "Match 2 of 4 · Deal 1")
    expect(projector.locator("[data-card]")).to_have_count(4, timeout=20_000)
    skip(league, "deal")
    both_show(".cb-notice", "bot 0")
    skip(league, "end")
    tick()
    both_show("#card", league.season.champions.get().name)
