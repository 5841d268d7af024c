"""The show's screen and its remote control, in Chromium."""

import pytest
from playwright.sync_api import expect

from callbreak_platform.names import MAX_NAME_LENGTH
from tests.browser import PHONE, PHONE_ON_ITS_SIDE, PLAIN_HOST, assert_fits_width
from tests.platform.seasons.league import League
from tests.platform.test_pages_in_a_browser import browse  # noqa: F401
from tests.platform.test_shows import final, skip, tick

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("in_process")]

PROJECTOR = {"width": 1280, "height": 720}
NAMES = {bot: f"{bot} Machhapuchhre Mountaineers ".ljust(MAX_NAME_LENGTH, "W") for bot in range(8)}
BOARD = [{"bot": bot, "rank": bot + 1, "points": 12.5, "score": -101.5} for bot in NAMES]
CALLS = [{"seat": seat, "call": 3} for seat in range(4)]
CARDS = [{"seat": seat, "card": card} for seat, card in enumerate(["9H", "KH", "3S"])]
TRICK = {
    "scene": "trick",
    "round": 1,
    "match": 1,
    "matches": 4,
    "counted": [0, False],
    "seats": [0, 1, 2, 3],
    "direction": "clockwise",
    "seconds": 0.1,
    "speed": 1,
    "deal": {"number": 1, "of": 5, "dealer": 3, "before": [0] * 4, "turns": CALLS + CARDS},
}
# What reaches outside the cloth, or outside the window.
STICKING_OUT = """() => {
    const cloth = document.querySelector(".cb-felt").getBoundingClientRect();
    const outside = (box) => box.top < cloth.top || box.bottom > cloth.bottom
        || box.left < cloth.left || box.right > cloth.right;
    const parts = [...document.querySelectorAll("#card :is(h2, p, .crown)")];
    const found = parts.filter(part => outside(part.getBoundingClientRect()));
    const scrolls = innerWidth > innerHeight && document.documentElement.scrollHeight > innerHeight;
    return [...found.map(part => part.outerHTML), ...(scrolls ? ["the page"] : [])];
}"""


def crowning(count):
    note = f"{NAMES[0]} and {NAMES[1]} were level, and the title went to the better seed."
    return {"scene": "champion", "champions": list(range(count)), "teams": NAMES, "note": note}


def test_the_table_and_the_longest_names_fit_every_screen(live_server, new_page, organiser):
    league = League(organiser).open(private_rounds=1)
    page = new_page(reduced_motion="reduce", expected_errors=["Cross-Origin-Opener-Policy"])
    shown = {"names": NAMES, "board": BOARD}
    page.route("**/show/now.json", lambda route: route.fulfill(json=shown | frame))
    # Only a host that phones can reach gets a QR code, which needs room too.
    site = live_server.url.replace("localhost", PLAIN_HOST)
    for frame in (TRICK, crowning(1), crowning(3), crowning(8)):
        page.goto(f"{site}/{league.path}show/")
        drawn = page.locator("[data-area=trick] > *, .champions > *")
        expect(drawn).to_have_count(len(frame.get("champions", CARDS)))
        for size in (PHONE, PHONE_ON_ITS_SIDE, PROJECTOR):
            page.set_viewport_size(size)
            assert page.evaluate(STICKING_OUT) == [], size
            assert_fits_width(page)


def test_the_remote_follows_what_another_organiser_does(browse, organiser):  # noqa: F811
    league = final(organiser, rules={"rounds": 1})
    page = browse(organiser)
    page.goto(f"/{league.path}show/remote/")
    controls = page.get_by_role("navigation", name="Controls")
    expect(controls).to_contain_text("Start the show")
    league.do("show", round=1)
    expect(controls).to_contain_text("Pause", timeout=20_000)
    skip(league, "end")
    tick()
    expect(controls).to_contain_text("No round is waiting", timeout=20_000)
