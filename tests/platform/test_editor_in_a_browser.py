"""The editor in Chromium. The test itself is the worker, and plays real bots in the sandbox."""

import pytest
from playwright.sync_api import expect

from callbreak_platform.drafts.models import Draft
from tests.browser import assert_accessible, assert_fits_width
from tests.platform.factories import work_off

pytestmark = [pytest.mark.browser, pytest.mark.slow]
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}


@pytest.fixture(autouse=True)
def _patience():
    expect.set_options(timeout=30_000)
    yield
    expect.set_options(timeout=None)


def type_at(page, line, text):
    page.evaluate("line => { ace.edit('ace').gotoLine(line); ace.edit('ace').focus() }", line)
    page.keyboard.insert_text(text)


def code(page):
    return page.evaluate("ace.edit('ace').getValue()")


def replace(page, old, new):
    assert old in code(page)
    page.evaluate("text => ace.edit('ace').setValue(text)", code(page).replace(old, new))


def press(page, name, path):
    with page.expect_response(f"**/{path}/") as answer:
        page.get_by_role("button", name=name, exact=True).click()
    assert answer.value.ok, answer.value.text()
    work_off()


def test_a_visitor_on_a_phone_signs_up_mends_a_line_runs_again_and_submits(live_server, new_page):
    page = new_page(base_url=live_server.url, reduced_motion="reduce", **PHONE)
    page.goto("/write/")
    type_at(page, 2, "print(1 / 0)")
    page.get_by_role("button", name="Run").click()
    page.get_by_role("dialog").get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill("mina")
    for field in page.locator("[type=password]").all():
        field.fill("a long password")
    page.locator("main").get_by_role("button", name="Sign up").click()
    expect(page.locator("#save-status")).to_have_text("Saved")
    assert "print(1 / 0)" in Draft.objects.get().files["bot.py"]

    press(page, "Run", "runs")
    expect(page.locator("#problem")).to_contain_text("ZeroDivisionError")
    expect(page.locator(".problem-number")).to_have_text("2")
    assert_accessible(page)
    replace(page, "print(1 / 0)", "")
    press(page, "Run again", "runs")
    expect(page.locator("#run-result")).to_contain_text("Your bot came")
    replace(page, "return min(max(tricks, legal[0]), legal[-1])", "return legal[-1]")
    press(page, "Run again", "runs")
    expect(page.locator("#run-result")).to_contain_text("Round 1: it calls")
    page.get_by_text("The exact request").click()
    expect(page.locator("#viewer details pre")).to_contain_text('"hand":')
    assert_fits_width(page)
    assert_accessible(page)

    page.get_by_role("button", name="Submit", exact=True).click()
    page.get_by_label("Name of the new bot").fill("Mina's")
    press(page, "Submit this draft", "submit")
    expect(page.locator("#live")).to_contain_text("It is in play")


def test_a_draft_survives_and_is_left_to_nobody_else(live_server, new_page, asha):
    errors = ["ERR_FAILED", "status of 409", "status of 401"]
    page = new_page(base_url=live_server.url, color_scheme="dark", expected_errors=errors)
    session = {"name": "sessionid", "value": asha.browser.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    draft = asha.post("drafts/", {"files": {"bot.py": "\n\n\n"}}).json()["id"]
    page.goto("/write/")
    trouble, status = page.locator("#save-trouble"), page.locator("#save-status")

    page.route("**/drafts/**", lambda route: route.abort())
    type_at(page, 1, "offline")
    expect(trouble).to_contain_text("cannot be reached")
    page.reload()
    assert code(page).startswith("offline")
    page.context.clear_cookies(name="sessionid")
    page.unroute("**/drafts/**")
    expect(trouble).to_contain_text("You are signed out")
    asha.patch(f"drafts/{draft}/", {"files": {"bot.py": "elsewhere"}, "revision": 1})
    page.context.add_cookies([session | {"url": live_server.url}])
    page.reload()
    expect(trouble).to_contain_text("asha has saved this draft from another tab")
    assert_accessible(page)
    page.get_by_role("button", name="Keep both").click()
    expect(status).to_have_text("Saved")
    assert [each.files["bot.py"] for each in Draft.objects.all()] == ["offline\n\n\n", "elsewhere"]

    page.route("**/drafts/**", lambda route: route.abort())
    type_at(page, 2, "private")
    other = page.context.new_page()
    other.on("dialog", lambda question: question.accept())
    other.goto("/account/")
    other.get_by_role("button", name="Sign out").click()
    page.wait_for_url(f"{live_server.url}/")
    assert "private" not in page.evaluate("JSON.stringify(localStorage)")


def signed_in_phone(live_server, new_page, person):
    page = new_page(base_url=live_server.url, **PHONE)
    session = {"name": "sessionid", "value": person.browser.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    page.goto("/write/")
    return page


def test_a_match_waits_while_its_author_is_in_another_pane(live_server, new_page, asha):
    page = signed_in_phone(live_server, new_page, asha)
    press(page, "Run", "runs")
    expect(page.locator("#viewer [aria-label=Pause]")).to_be_visible()
    page.get_by_role("button", name="Code", exact=True).click()
    assert page.locator("#viewer [aria-label=Play]").count() == 1


def test_a_refresh_does_not_deal_the_cards_of_a_victory_again(live_server, new_page, asha):
    page = signed_in_phone(live_server, new_page, asha)
    page.get_by_role("button", name="Submit", exact=True).click()
    victory = '<div id="win-1" class="victory" hx-preserve><div class="playing-card"></div></div>'

    def refresh(route):
        route.fulfill(content_type="text/html", body=f'<div id="live">{victory}{route.request.url}')

    page.route("**/news/*", refresh)
    moving = """async (url) => {
        let count;
        const cards = () => document.getElementById("win-1").getAnimations({subtree: true});
        const look = () => count = cards().length;
        document.addEventListener("htmx:afterSwap", look, {once: true});
        await htmx.ajax("GET", url, {target: "#live", select: "#live", swap: "outerHTML"});
        return count;
    }"""
    assert [page.evaluate(moving, f"/news/{number}") for number in (1, 2)] == [1, 0]
