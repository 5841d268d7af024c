import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect

from callbreak_platform.hosting.asgi import application
from tests.live_site import wait_for
from tests.platform.seasons.league import League

pytestmark = [pytest.mark.browser, pytest.mark.usefixtures("in_process")]


@pytest.fixture
def address(transactional_db):
    """Django's own test server has no ASGI, and so no streams."""
    server = uvicorn.Server(
        uvicorn.Config(application, lifespan="off", log_config=None, timeout_graceful_shutdown=1)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        wait_for(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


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
